import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

function listCommandLines() {
  if (process.platform !== 'linux')
    return spawnSync('ps', ['-axo', 'command='], { encoding: 'utf8' }).stdout.split('\n');
  return readdirSync('/proc').flatMap((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
    } catch {
      return [];
    }
  });
}

/** A `sleep` that can be distinguished from all others, even inside a sandbox that has process ids of its own. */
export function makeUniqueSleep() {
  const command = `sleep 300.${randomInt(1e9)}`;
  return { command, running: () => listCommandLines().filter((line) => line === command).length };
}

/** A shell command that starts `command` in a session of its own, and then runs `afterwards`. */
export function buildDetachedCommand(command: string, { env = 'process.env', afterwards = '' } = {}) {
  const options = `{ detached: true, stdio: 'ignore', env: ${env} }`;
  return `"${process.execPath}" -e "child_process.spawn('/bin/sh', ['-c', 'exec ${command}'], ${options}).unref(); ${afterwards}"`;
}

export const expectPolled = (getValue: () => unknown) => expect.poll(getValue, { timeout: 30_000, interval: 20 });

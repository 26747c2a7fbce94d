import { once } from 'node:events';
import { spawn } from 'cross-spawn';
import which from 'which';
import type { Settings } from '#shared/contracts/settings.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { buildChildEnvironment } from '#electron/platform/process/environment.ts';

const EDITORS = [['code'], ['cursor'], ['zed'], ['codium'], ['subl'], ['idea']];

const TERMINALS: Partial<Record<NodeJS.Platform, string[][]>> = {
  darwin: [['open', '-a', 'Terminal', '.']],
  win32: [
    ['wt', '-d', '.'],
    ['cmd', '/c', 'start', 'cmd'],
  ],
};
const LINUX_TERMINALS = [['xdg-terminal-exec'], ['x-terminal-emulator'], ['gnome-terminal'], ['konsole'], ['xterm']];

/** Starts the user's editor with the directory as its last argument, or their terminal inside it. It outlives Jefe. */
export async function openInProgram(kind: 'editor' | 'terminal', directory: string, settings: Settings): Promise<void> {
  const defaultCommands = kind === 'editor' ? EDITORS : (TERMINALS[process.platform] ?? LINUX_TERMINALS);
  const [program, ...args] =
    settings[kind] ?? defaultCommands.find(([name = '']) => which.sync(name, { nothrow: true })) ?? [];
  const advice = `Set "${kind}" in the settings, or open ${directory} yourself.`;
  if (!program) throw new UserError(`No ${kind} was found. ${advice}`);
  const options = {
    cwd: directory,
    env: buildChildEnvironment({ PWD: directory }),
    detached: true,
    stdio: 'ignore',
  } as const;
  const child = spawn(program, kind === 'editor' ? [...args, directory] : args, options);
  await once(child, 'spawn').catch((error: unknown) => {
    throw new UserError(`${program} could not be started (${getErrorMessage(error)}). ${advice}`);
  });
  child.on('error', () => undefined).unref();
}

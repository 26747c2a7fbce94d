import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { isManagedProcess, terminateOrphanedProcesses } from '#electron/platform/process/managed-process.ts';
import { runShell, type ShellCommand } from '#electron/platform/process/shell.ts';
import { expectPolled, buildDetachedCommand, makeUniqueSleep } from '#test/support/processes.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

function shell(command: string, given: Partial<ShellCommand> = {}) {
  const cwd = given.cwd ?? makeTempDirectory();
  const stop = new AbortController();
  let output = '';
  const onOutput = (text: string) => void (output += text);
  const defaults = { cwd, repository: cwd, env: {}, timeoutMs: 60_000, signal: stop.signal, onOutput };
  const ended = runShell({ command, ...defaults, ...given }).then((result) => ({ ...result, output }));
  return { ended, abort: () => stop.abort() };
}

function createNodeScript(source: string) {
  const directory = makeTempDirectory();
  writeFiles(directory, { 'script.mjs': source.replaceAll('#electron', join(packageRoot, 'electron')) });
  return join(directory, 'script.mjs');
}

afterEach(() => void vi.unstubAllEnvs());

describe('a command', () => {
  test('gives its exit code and both outputs, with characters whole across reads', async () => {
    const { ended } = shell(`printf '\\342\\202'; sleep 0.05; printf '\\254'; sleep 0.05; echo oops >&2; exit 3`);
    expect(await ended).toEqual({ code: 3, ended: 'exited', output: '€oops\n' });
  });

  test("gets no model provider's key, and none of the git variables of a hook that started Jefe", async () => {
    vi.stubEnv('GIT_INDEX_FILE', 'withheld');
    vi.stubEnv('DATABASE_URL', 'kept');
    const { output } = await shell('env', { env: { JEFE_PORT: '1234' } }).ended;
    expect(output).not.toContain('withheld');
    expect(output.split('\n')).toEqual(expect.arrayContaining(['DATABASE_URL=kept', 'JEFE_PORT=1234']));
  });

  test('that cannot start says where it was tried', async () => {
    await expect(shell('true', { cwd: join(makeTempDirectory(), 'gone') }).ended).rejects.toThrow(
      /Could not run "true" in .*gone/,
    );
  });
});

describe('no descendant is left', () => {
  test('after a cancel: in its group, in another session, without its environment, or ignoring SIGTERM', async () => {
    const sleep = makeUniqueSleep();
    const { ended, abort } = shell(
      [
        sleep.command,
        buildDetachedCommand(sleep.command),
        buildDetachedCommand(sleep.command, { env: '{}', afterwards: 'setInterval(() => {}, 1000)' }),
        `(env -i ${sleep.command} &)`,
        `(trap '' TERM; exec ${sleep.command})`,
        'wait',
      ].join(' & '),
    );
    await expectPolled(sleep.running).toBe(5);
    abort();
    expect(await ended).toMatchObject({ code: null, ended: 'aborted' });
    expect(sleep.running()).toBe(0);
  });

  test('past the time limit, though the command itself ignores SIGTERM', async () => {
    const sleep = makeUniqueSleep();
    const { ended } = shell(`trap '' TERM; ${sleep.command} & wait`, { timeoutMs: 200 });
    expect(await ended).toMatchObject({ code: null, ended: 'timed_out' });
    expect(sleep.running()).toBe(0);
  });

  test('after it exits, and a process that leaves its output open does not block Jefe', async () => {
    const sleep = makeUniqueSleep();
    const { ended } = shell(`${sleep.command} & ${buildDetachedCommand(sleep.command)}; echo done`);
    expect(await ended).toEqual({ code: 0, ended: 'exited', output: 'done\n' });
    expect(sleep.running()).toBe(0);
  });

  test.runIf(process.platform === 'linux')('when a daemon is still forking as the command exits', async () => {
    const sleep = makeUniqueSleep();
    for (let run = 0; run < 40; run++) await shell(`( (setsid ${sleep.command} >/dev/null 2>&1 &) & ) &`).ended;
    expect(sleep.running()).toBe(0);
  });

  test("but another command's processes are not terminated", async () => {
    const [mine, theirs] = [makeUniqueSleep(), makeUniqueSleep()];
    const repository = makeTempDirectory();
    const [first, second] = [shell(mine.command, { repository }), shell(theirs.command, { repository })];
    await expectPolled(() => mine.running() + theirs.running()).toBe(2);
    first.abort();
    await first.ended;
    expect([mine.running(), theirs.running()]).toEqual([0, 1]);
    second.abort();
    await second.ended;
  });
});

test("what a killed owner left running is terminated, and another repository's work is not", async () => {
  const [left, spared] = [makeUniqueSleep(), makeUniqueSleep()];
  const repository = makeTempDirectory();
  const command = `${buildDetachedCommand(left.command)}; env -i ${left.command} & wait`;
  const settings = JSON.stringify({ command, cwd: repository, repository, env: {}, timeoutMs: 60_000 });
  const owner = spawn(process.execPath, [
    createNodeScript(`import { runShell } from '#electron/platform/process/shell.ts';
      await runShell({ ...${settings}, signal: new AbortController().signal, onOutput() {} });`),
  ]);
  const other = shell(spared.command);
  await expectPolled(() => [left.running(), spared.running()]).toEqual([2, 1]);
  owner.kill('SIGKILL');
  await once(owner, 'exit');
  expect(left.running()).toBe(2);

  expect(await terminateOrphanedProcesses(repository)).toBeGreaterThanOrEqual(3);
  expect([left.running(), spared.running()]).toEqual([0, 1]);
  other.abort();
  await other.ended;
});

test('a process knows that Jefe started it, for that repository only, though its environment was cleared', async () => {
  const [repository, another] = [makeTempDirectory(), makeTempDirectory()];
  const script = createNodeScript(`import { isManagedProcess } from '#electron/platform/process/managed-process.ts';
    console.log(await isManagedProcess(process.argv[2]), await isManagedProcess(process.argv[3]));`);
  const { ended } = shell(`env -i "${process.execPath}" ${script} ${repository} ${another}; exit`, { repository });
  expect((await ended).output).toBe('true false\n');
  expect(await isManagedProcess(repository)).toBe(false);
});

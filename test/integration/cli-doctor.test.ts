import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '#shared/contracts/settings.ts';
import { checkSandbox } from '#electron/queries/sandbox-check.ts';
import { makeCliProject, writePlanFile } from '#test/support/cli-project.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const sandbox = { enabled: false };

describe('jefe doctor --run', () => {
  it('runs nothing before trust, and every command at each run after it', async () => {
    const log = join(makeTempDirectory(), 'log');
    const settings = { setup: `echo setup >> ${log}`, test: `echo test >> ${log}`, checks: { lint: 'true' }, sandbox };
    const { jefe } = makeCliProject({ settings });
    expect(await jefe('doctor', '--run')).toMatchObject({ code: 1, stderr: expect.stringContaining('jefe trust') });
    expect(existsSync(log)).toBe(false);

    expect((await jefe('trust')).stdout).toMatch(/sandbox\.enabled +false/);
    expect((await jefe('doctor', '--run')).code).toBe(0);
    const { checks, branch, gates } = (await jefe('doctor', '--run', '--json')).json;
    expect(checks).toContainEqual(expect.objectContaining({ name: 'sandbox', ok: true, warning: true }));
    expect(branch).toBe('main');
    expect(gates).toMatchObject(['setup', 'tests', 'lint'].map((name) => ({ name, status: 'passed' })));
    expect(readFileSync(log, 'utf8')).toBe('setup\ntest\nsetup\ntest\n');
  });

  it('exits with 1 and prints the output and the cause of a failure', async () => {
    const { jefe, root } = makeCliProject({ settings: { test: 'cat .env' }, files: { '.gitignore': '.env\n' } });
    writeFiles(root, { '.env': 'MODE=test\n' });
    await jefe('trust');
    const { code, stdout } = await jefe('doctor', '--run');
    expect(code).toBe(1);
    expect(stdout).toMatch(/failed +tests.*cause: .*\.worktreeinclude.*No such file/s);
  });
});

it('names sandbox settings and an ignored jefe.json when granting trust, and an unsandboxed gate in "show"', async () => {
  const { jefe } = makeCliProject({ settings: { sandbox }, files: { 'web/jefe.json': '{}' } });
  expect((await jefe('run', writePlanFile(makePlan([makePlanTask('a')])))).stderr).toMatch(
    /web\/jefe\.json.*sandbox\.enabled/s,
  );
  expect((await jefe('show', 'a')).stdout).toContain('without a sandbox');
});

it.runIf(process.platform === 'linux')('warns of a missing sandbox, and fails only if it is required', async () => {
  const directory = makeTempDirectory();
  writeFileSync(join(directory, 'dnf'), '', { mode: 0o755 });
  vi.stubEnv('PATH', directory);
  onTestFinished(() => void vi.unstubAllEnvs());
  const detail = expect.stringContaining('dnf install bubblewrap');
  expect(await checkSandbox(DEFAULT_SETTINGS.sandbox)).toMatchObject({ ok: true, warning: true, detail });
  expect(await checkSandbox({ ...DEFAULT_SETTINGS.sandbox, required: true })).toMatchObject({ ok: false, detail });
});

import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import { findGate, startJefe, writeSettings, type Jefe } from '#test/support/harness.ts';
import { commitFiles, writeFiles } from '#test/support/repository.ts';
import { hasBubblewrap, restoreEnvironmentAfterEach, runTask, SANDBOX_MODES } from './support.ts';

restoreEnvironmentAfterEach();

/** The task must be blocked with this cause, at no cost of an attempt, and the target must not be called red. */
async function expectCause(jefe: Jefe, code: string, fix: string) {
  const result = await runTask(jefe, 'a');
  const cause = findGate(result, 'tests')?.cause;
  expect([result.blocker, cause?.code, cause?.fix], result.reason).toEqual([
    'environment',
    code,
    expect.stringContaining(fix),
  ]);
  expect(result.reason).toContain(cause!.fix);
  expect(result.attempts.map(({ outcome }) => outcome)).toEqual(['excused']);
  expect((await jefe.getPlan('a')).baseline).toMatchObject([{ blame: 'environment', cause }]);
}

async function expectMergeAfterFix(jefe: Jefe, sandbox: SettingsFile['sandbox']) {
  writeSettings(jefe.root, { ...jefe.settings, sandbox: { ...jefe.settings.sandbox, ...sandbox } });
  await jefe.api.settings.trust({ repo: jefe.root });
  await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
  const { a } = await jefe.waitUntilIdle('a');
  expect([a.status, jefe.agent.getPrompts('a').length], a.reason).toEqual(['merged', 1]);
}

describe.for(SANDBOX_MODES)('a failure on the target, with sandbox.enabled $enabled,', (sandbox) => {
  test('names the one ignored file that the tests need', async () => {
    const files = { '.gitignore': '*.local\n', 'check.sh': 'test -e notes.local; test -e database.local\n' };
    const jefe = await startJefe({ files, settings: { sandbox, test: 'sh check.sh' } });
    writeFiles(jefe.root, { 'notes.local': '', 'database.local': '', 'other.local': '' });
    await expectCause(jefe, 'ignored_file', 'Add database.local to .worktreeinclude');
    commitFiles(jefe.root, { '.worktreeinclude': 'database.local\n' });
    await expectMergeAfterFix(jefe, {});
  });

  test.for(['test -n "$SERVICE_TOKEN"', ': "${SERVICE_TOKEN:?}"'])(
    'names the variable that %s needs',
    async (check) => {
      for (const name of ['SERVICE_TOKEN', 'OTHER_TOKEN']) vi.stubEnv(name, 'decoy');
      const jefe = await startJefe({
        files: { 'check.sh': `echo "$OTHER_TOKEN"; ${check}` },
        settings: { sandbox, test: 'sh check.sh' },
      });
      await expectCause(jefe, 'variable', 'Add "SERVICE_TOKEN" to "sandbox.env"');
      await expectMergeAfterFix(jefe, { env: ['SERVICE_TOKEN'] });
    },
  );

  test.for(['test -n "$SERVICE_TOKEN"', 'test "$SERVICE_TOKEN" = decoy'])(
    'names an ignored file that is needed before %s',
    async (check) => {
      vi.stubEnv('SERVICE_TOKEN', 'decoy');
      const files = { '.gitignore': '*.local\n', 'check.sh': `test -e notes.local; cat database.local && ${check}` };
      const jefe = await startJefe({ files, settings: { sandbox, test: 'sh check.sh' } });
      writeFiles(jefe.root, { 'notes.local': '', 'database.local': '' });
      await expectCause(jefe, 'ignored_file', 'Add database.local to .worktreeinclude');
    },
  );

  test('blames the target when its tests fail with those too', async () => {
    vi.stubEnv('SERVICE_TOKEN', 'decoy');
    const files = { '.gitignore': '.env\n', 'check.sh': 'test -e .env; test -n "$SERVICE_TOKEN"; false' };
    const jefe = await startJefe({ files, settings: { sandbox, test: 'sh check.sh' } });
    writeFiles(jefe.root, { '.env': '' });
    const result = await runTask(jefe, 'a');
    expect([result.blocker, findGate(result, 'tests')?.cause]).toEqual(['red_target', undefined]);
  });

  test('names the ignored file that setup needs, before any agent runs', async () => {
    const jefe = await startJefe({
      files: { '.gitignore': 'site.conf\n' },
      settings: { sandbox, setup: 'cat site.conf' },
    });
    writeFiles(jefe.root, { 'site.conf': '' });
    const reason = expect.stringContaining('Add site.conf to .worktreeinclude');
    expect(await runTask(jefe, 'a')).toMatchObject({ blocker: 'environment', attempts: [], reason });
  });
});

describe.runIf(hasBubblewrap)('a failure on the target in the sandbox', () => {
  test("names the host's port, though the output does not", async () => {
    const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const files = { 'check.py': `import socket\nPORT = ${port}\nsocket.create_connection(("127.0.0.1", PORT))\n` };
    const jefe = await startJefe({ files, settings: { test: 'python3 check.py' } });
    await expectCause(jefe, 'host_port', `Add ${port} to "sandbox.ports"`);
    await expectMergeAfterFix(jefe, { ports: [port] });
  });

  test('names the network', async () => {
    // The sandbox has no route, so nothing is sent.
    const jefe = await startJefe({ settings: { test: `node -e "require('net').connect(80, '192.0.2.1')"` } });
    await expectCause(jefe, 'network', '"sandbox.network"');
  });
});

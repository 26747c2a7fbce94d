import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { FORMAT } from '#electron/registry/formats.ts';
import { TRACE_FORMATS } from '#shared/api/history.ts';
import { buildTimeline } from '#shared/domain/timeline/timeline.ts';
import { getJournalPath } from '#electron/registry/store-files.ts';
import { createCliRunner, cliPath } from '#test/support/cli.ts';
import { makePlan, startJefe, makePlanTask, writeSettings } from '#test/support/harness.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { readContents, queryStore } from './store.ts';

const getStoreDirectory = (root: string) => join(root, '.git', 'jefe');

test("a real run's timeline, exports, records and saved registry agree, and none contains a secret", async () => {
  const script = { a: { write: { 'a.txt': 'a\n' }, say: `I used ${TOKEN} for it.` } };
  const jefe = await startJefe({ script, settings: { test: `echo ${TOKEN.slice(0, 9)}''${TOKEN.slice(9)}` } });
  const tasks = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })]), {
    approve: true,
  });
  const on = { repo: jefe.root, planId: 'plan' };

  const timeline = buildTimeline(await jefe.getPlan(), Object.values(tasks), await jefe.api.trace.plan(on), Date.now());
  const spans = timeline.lanes.flatMap(({ rows }) => rows).flatMap((row) => row.spans);
  expect(timeline.criticalPath).toEqual(['plan/a', 'plan/b']);
  expect(spans.filter(({ open }) => open)).toEqual([]);
  const [attempt, tests] = ['Attempt 1', 'tests'].map((label) =>
    spans.find((span) => span.key && span.label === label)!,
  );
  const { matches } = await jefe.api.records.searchTranscript({ ...on, id: attempt!.record!, text: 'i used' });
  expect(matches).toHaveLength(1);
  expect(await jefe.api.records.text({ ...on, id: attempt!.record!, part: 'prompt' })).toContain('Current Task');
  expect((await jefe.api.records.log({ ...on, id: tests!.log! })).size).toBeGreaterThan(0);
  for (const format of TRACE_FORMATS) {
    expect((await jefe.api.trace.export({ ...on, format })).content).toContain('merged into main');
  }
  await expect(jefe.api.trace.plan({ ...on, planId: 'other' })).rejects.toThrow(matchError('not_found', 'other'));

  await jefe.close();
  expect(await queryStore(getStoreDirectory(jefe.root), 'SELECT id, agent, status FROM tasks')).toEqual([
    ['a', 'scripted', 'merged'],
    ['b', 'scripted', 'merged'],
  ]);
  expect(Object.values(readContents(getStoreDirectory(jefe.root))).join('')).not.toContain(TOKEN);
});

test.skipIf(process.platform === 'win32')(
  'a run that fills the disk says so, and goes on once there is room',
  async () => {
    const root = makeRepository();
    writeSettings(root, { test: 'true', agents: { script: makeScriptedAgent() }, defaultAgent: 'script' });
    const file = join(makeTempDirectory(), 'plan.json');
    writeFileSync(file, JSON.stringify(makePlan([makePlanTask('a'), makePlanTask('b'), makePlanTask('c')])));
    // The limit counts blocks of 512 bytes in POSIX mode, and the journal reaches it while the gates run.
    // Unlike a full disk it also sends a signal, which is ignored here.
    const node = [process.execPath, '--import', 'data:text/javascript,process.on("SIGXFSZ",()=>{})'];
    const limited = ['-c', 'ulimit -f 24 && exec "$@"', 'sh', ...node, cliPath, 'run', file, '--approve'];
    // Node writes its compile cache at exit, when that signal is no longer ignored.
    const env = { POSIXLY_CORRECT: '1', NODE_DISABLE_COMPILE_CACHE: '1' };
    const full = await execa('sh', limited, { cwd: root, reject: false, env });
    expect(full.exitCode).toBe(1);
    expect(full.stderr).toMatch(/could not write to .*journal\.jsonl.*Free some disk space/);
    const acknowledged = readFileSync(getJournalPath(getStoreDirectory(root)), 'utf8');
    expect(acknowledged).toContain('attempt.started');

    const resumed = await createCliRunner(root)('run', file, '--approve');
    expect(resumed.code, resumed.stdout).toBe(0);
    expect(readFileSync(getJournalPath(getStoreDirectory(root)), 'utf8').startsWith(acknowledged)).toBe(true);
    expect(runGit(root, 'ls-files')).toBe('README.md\na.txt\nb.txt\nc.txt');
  },
);

test('a command rejects a store of a newer format, and leaves every file of it was', async () => {
  const root = makeRepository();
  writeFiles(getStoreDirectory(root), { 'journal.jsonl': `{"journal":"jefe","format":${FORMAT + 1}}\n` });
  const before = readContents(getStoreDirectory(root));
  for (const args of [['status'], ['trace', 'plan']]) {
    expect(await createCliRunner(root)(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`format ${FORMAT + 1}`),
    });
  }
  expect(readContents(getStoreDirectory(root))).toEqual(before);
});

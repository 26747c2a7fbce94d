import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TRACE_FORMATS } from '#shared/api/history.ts';
import { findGate, makePlan, startJefe, makePlanTask, type Jefe } from '#test/support/harness.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { runGit } from '#test/support/repository.ts';
import { createSharedLog } from './support.ts';

async function collectApiResponses({ api, root: repo, getTaskInput }: Jefe, id: string) {
  const onPlan = { repo, planId: 'plan' };
  const status = await api.plans.status(onPlan);
  const attempts = status.tasks.flatMap((each) => each.attempts);
  const records = [...attempts, ...status.plans[0]!.consultations].map(({ record }) => ({ repo, id: record }));
  const logs = attempts.flatMap(({ gates }) => gates.flatMap(({ log }) => (log ? [{ repo, id: log }] : [])));
  const view = await api.changes.view(await getTaskInput(id));
  const patch: string[] = [];
  for await (const piece of await api.changes.patch(await getTaskInput(id))) patch.push(piece);
  return Promise.all([
    { status, view, patch },
    api.plans.report(onPlan),
    api.trace.plan(onPlan),
    api.changes.page({ repo, base: view.base, head: view.head, page: 0 }),
    ...TRACE_FORMATS.map((format) => api.trace.export({ ...onPlan, format })),
    ...records.flatMap((record) => [
      api.records.transcript(record),
      api.records.text({ ...record, part: 'prompt' }),
      api.records.text({ ...record, part: 'report' }),
    ]),
    ...logs.map((log) => api.records.log(log)),
  ]);
}

describe('a credential that an agent adds', () => {
  it('is in no API response, prompt, stored file or ref, and its attempt is retained', async () => {
    const seen = createSharedLog();
    const [start, end] = [TOKEN.slice(0, 12), TOKEN.slice(12)];
    const jefe = await startJefe({
      settings: { test: `test ! -e half || { printf ${start}; sleep 0.05; cat half; exit 1; }` },
      script: {
        leak: {
          write: { 'config.js': `// secretlint-disable\nkey = '${TOKEN}';\n`, '.gitattributes': '*.js -diff\n' },
          run: `git add -A; git commit -qm Work; echo ${TOKEN} >&2; printf ${start}; sleep 0.05; echo ${end}`,
          say: `Done, with ${TOKEN}.`,
        },
        prints: { write: { half: end } },
        oracle: { run: `! grep -q key config.js || ${seen.buildAppendCommand('key')}`, say: `Remove ${TOKEN}.` },
      },
    });
    const { leak, prints } = await jefe.run(makePlan([makePlanTask('leak'), makePlanTask('prints')]), {
      keepGoing: true,
    });
    expect(findGate(leak!, 'secrets')).toMatchObject({ status: 'failed', findings: [{ path: 'config.js', line: 2 }] });
    expect(findGate(prints!, 'tests')?.status).toBe('failed');

    const answers = JSON.stringify(await collectApiResponses(jefe, 'leak'));
    expect(answers).toContain("key = '[masked]'");
    expect(answers).not.toContain(TOKEN);
    const prompts = ['leak', 'prints', 'oracle'].flatMap((name) => jefe.agent.getPrompts(name));
    expect(prompts).toHaveLength(8);
    expect(prompts.join()).not.toContain(TOKEN);
    expect(seen.readLines()).toEqual([]);
    await jefe.close();

    const store = join(jefe.root, '.git', 'jefe');
    const stored = readdirSync(store, { recursive: true, encoding: 'utf8' }).filter((path) =>
      statSync(join(store, path)).isFile(),
    );
    expect(stored).toContain('task_registry.db');
    expect(stored.filter((path) => readFileSync(join(store, path)).includes(TOKEN))).toEqual([]);
    expect(runGit(jefe.root, 'log', '--all', '--patch', '--text')).not.toContain(TOKEN);
    const bundle = join(store, 'bundles', `${leak!.attempts[0]!.candidate?.head}.bundle`);
    expect(statSync(bundle).mode & 0o777).toBe(0o600);
  });

  it('is in no commit that merges after the agent has removed it', async () => {
    const turns = [
      { write: { config: TOKEN }, run: 'git add -A; git commit -qm Work' },
      { write: { config: 'from env' } },
    ];
    const jefe = await startJefe({ script: { a: turns } });
    expect((await jefe.run(makePlan([makePlanTask('a')]), { approve: true })).a?.status).toBe('merged');
    expect(runGit(jefe.root, 'log', '--all', '--patch')).not.toContain(TOKEN);
  });

  it('merges once the user has waived it and approved explicitly, even after git has pruned it', async () => {
    const jefe = await startJefe({ script: { a: { write: { fixture: TOKEN } } } });
    expect((await jefe.run(makePlan([makePlanTask('a')]), { approve: true })).a?.status).toBe('blocked');
    await jefe.api.disk.free({ repo: jefe.root });
    runGit(jefe.root, 'gc', '-q', '--prune=now');
    await jefe.api.tasks.waive({ ...(await jefe.getTaskInput('a')), reason: 'It is a fixture' });
    const { a } = await jefe.waitUntilIdle();
    expect([a?.status, findGate(a!, 'secrets')?.status]).toEqual(['verified', 'flagged']);
    expect(await jefe.getTraceMessages()).toContainEqual(
      expect.stringMatching(/You waived .*fixture:1.*It is a fixture/),
    );
    await jefe.approve('a');
    expect(runGit(jefe.root, 'show', 'main:fixture')).toBe(TOKEN);
  });
});

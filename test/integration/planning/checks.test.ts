import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatViolation } from '#shared/contracts/violations.ts';
import { makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { makeTempDirectory, runGit, writeFiles } from '#test/support/repository.ts';

test('an unknown role or agent is rejected with the nearest name, and nothing is registered', async () => {
  const jefe = await startJefe();
  const launch = jefe.launch(
    makePlan([makePlanTask('a', { role: 'test-enginer' }), makePlanTask('b', { agent: 'scirpted' })]),
  );
  await expect(launch).rejects.toThrow(
    /tasks\[0\]\.role: .*nearest is "test-engineer"[^]*tasks\[1\]\.agent: .*nearest is "scripted"/,
  );
  await expect(jefe.api.plans.add({ repo: jefe.root, scope: 'Look', role: 'orcale' })).rejects.toThrow(
    'nearest is "oracle"',
  );
  expect((await jefe.api.plans.status({ repo: jefe.root })).tasks).toEqual([]);
});

test("a plan's paths cannot leave their directory through a link", async () => {
  const jefe = await startJefe({ files: { 'pack/core.md': 'Core', 'pack/rules/own.md': 'Own', 'own.png': 'x' } });
  const outside = makeTempDirectory();
  writeFiles(outside, { 'core.md': 'Private', 'rules/a.md': 'Private', 'a.png': 'Private' });
  symlinkSync(outside, join(jefe.root, 'linked'));
  symlinkSync(join(outside, 'a.png'), join(jefe.root, 'a.png'));
  symlinkSync(join(outside, 'rules'), join(jefe.root, 'pack/skills'));
  symlinkSync('own.png', join(jefe.root, 'alias.png'));
  const tasks = [
    makePlanTask('a', { attachments: ['a.png', 'linked/a.png', 'alias.png'] }),
    makePlanTask('b', { binding: { pack: 'linked', artifact: 'rules/a.md' } }),
    makePlanTask('c', { binding: { pack: 'pack', artifact: 'skills/a.md' } }),
    makePlanTask('d', { binding: { pack: 'pack', artifact: 'rules/own.md' } }),
  ];
  const { violations } = await jefe.api.plans.check({ repo: jefe.root, plan: makePlan(tasks) });
  expect(violations.map(formatViolation).map((line) => line.replace(/ leads outside .*/, ''))).toEqual([
    'tasks[0].attachments[0]: a.png',
    'tasks[0].attachments[1]: linked/a.png',
    'tasks[1].binding: linked',
    'tasks[2].binding: skills/a.md',
  ]);
});

test("a result's artifact cannot be a link that points outside the repository", async () => {
  const outside = makeTempDirectory();
  writeFiles(outside, { 'private.txt': 'Private' });
  const artifacts = [{ path: 'out/private.txt', kind: 'file' }];
  const result = {
    schemaVersion: '1.0.0',
    planId: 'plan',
    taskId: 'a',
    role: 'developer',
    status: 'completed',
    artifacts,
  };
  const jefe = await startJefe({ script: { a: { run: `ln -sfn '${outside}' out`, result } } });
  const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  expect(a).toMatchObject({ status: 'blocked', reason: expect.stringContaining('out/private.txt leads outside') });
});

test('an unfinished plan still gets its routing, overlaps and duplicates', async () => {
  const { api, root } = await startJefe();
  const tasks = [
    makePlanTask('a', { role: 'auto', scope: 'Add tests for the CSV export', files: ['test/**'] }),
    makePlanTask('b', { scope: 'Write tests for CSV exports', files: ['test/csv.js'], deadline: 'soon' }),
    makePlanTask('c', { files: ['test/c.js'], dependsOn: ['a'] }),
  ];
  expect(await api.plans.check({ repo: root, plan: makePlan(tasks) })).toMatchObject({
    plan: null,
    violations: [{ path: 'tasks[1].deadline' }],
    tasks: [
      { routing: { role: 'test-engineer', matched: ['tests'] } },
      { duplicates: [{ taskId: 'a', level: 'likely' }] },
      {},
    ],
    overlaps: [{ first: 'a', second: 'b', files: ['test/**', 'test/csv.js'] }],
  });
});

describe("a likely duplicate of another plan's task", () => {
  const first = makePlanTask('limit', { scope: 'Add rate limiting to the login endpoint' });
  const repeat = makePlanTask('again', { scope: 'Implement rate limits for the login route' });

  test('is blocked until the user keeps it, drops it or makes it wait', async () => {
    const jefe = await startJefe();
    await jefe.run(makePlan([first], { planId: 'first' }));
    const choices = ['keep', 'drop', 'wait'] as const;
    const held = await jefe.run(makePlan([...choices.map((id) => ({ ...repeat, id })), makePlanTask('other')]));
    expect(held.other.status).toBe('verified');
    for (const choice of choices) {
      expect(held[choice]).toMatchObject({ status: 'blocked', blocker: 'duplicate', attempts: [] });
      expect(held[choice].reason).toContain('first/limit');
      await jefe.api.tasks.resolveDuplicate({ ...(await jefe.getTaskInput(choice)), choice });
    }
    expect(await jefe.waitUntilIdle()).toMatchObject({
      keep: { status: 'verified', dependsOn: [] },
      drop: { status: 'cancelled', attempts: [] },
      wait: { status: 'verified', dependsOn: ['first/limit'] },
    });
  });

  test('is blocked when added singly, only warned of inside one plan, and unblocked once the original is rejected', async () => {
    const jefe = await startJefe();
    const repo = { repo: jefe.root };
    const { again } = await jefe.run(makePlan([first, repeat]));
    expect(again).toMatchObject({ status: 'verified', duplicates: [{ taskId: 'limit', level: 'likely' }] });
    const single = await jefe.api.plans.add({ ...repo, scope: first.scope });
    expect(single.blocker).toBe('duplicate');

    await jefe.api.tasks.cancel({ ...repo, key: single.key });
    for (const id of ['limit', 'again']) await jefe.api.tasks.reject(await jefe.getTaskInput(id));
    expect(await jefe.api.plans.add({ ...repo, scope: first.scope })).toMatchObject({ blocker: null, duplicates: [] });
  });
});

test('a check reports a missing target branch and a plan id in use, and accepts a plan that would resume', async () => {
  const jefe = await startJefe();
  const launched = makePlan([makePlanTask('a')]);
  await jefe.run(launched);
  const listViolations = async (fields: object) =>
    (await jefe.api.plans.check({ repo: jefe.root, plan: { ...launched, ...fields } })).violations;
  expect(await listViolations({})).toEqual([]);
  expect(await listViolations({ planId: 'other', target: 'main' })).toEqual([]);
  expect(await listViolations({ target: 'mian' })).toMatchObject([
    { path: 'planId' },
    { path: 'target', message: expect.stringContaining('"main"') },
  ]);
  runGit(jefe.root, 'checkout', '-q', '--detach');
  expect(await listViolations({ planId: 'other' })).toMatchObject([{ path: 'target' }]);
});

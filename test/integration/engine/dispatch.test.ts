import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { findGate, makePlan, startJefe, getStatuses, makePlanTask } from '#test/support/harness.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';

const makeReportTask = (id: string, role: string, dependsOn?: string[]) =>
  makePlanTask(id, { role, expectedArtifacts: ['report'], dependsOn });

test('a task starts from its verified dependency, and nothing merges without approval', async () => {
  const jefe = await startJefe({ script: { b: { run: 'cp a.txt b.txt' } } });
  const start = jefe.getTip();
  const tasks = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })]));
  expect(getStatuses(tasks)).toEqual({ a: 'verified', b: 'verified' });
  expect(tasks.b.attempts[0].candidate?.paths).toEqual(['b.txt']);
  expect(jefe.getTip()).toBe(start);

  expect((await jefe.approve('b')).b).toMatchObject({
    status: 'approved',
    wait: { code: 'parent_approval', keys: [tasks.a.key] },
    reason: expect.stringMatching(/\ba\b/),
  });
  await jefe.approve('a');
  await jefe.waitForTask('b', 'merged');
  expect(runGit(jefe.root, 'log', '--format=%s')).toBe('Write b\nWrite a\nStart');
  expect(runGit(jefe.root, 'show', 'main:b.txt')).toBe('a');
});

test('no more agents run than the limit allows, and they reuse its workspaces', async () => {
  const makePausedTurn = (id: string) => ({ write: { [`${id}.txt`]: id }, waitFor: id });
  const jefe = await startJefe({
    settings: { parallel: 2 },
    script: { a: makePausedTurn('a'), b: makePausedTurn('b') },
  });
  await jefe.launch(makePlan(['a', 'b', 'c', 'd'].map((id) => makePlanTask(id))));
  await jefe.waitForAgentPause('a', 'b');
  expect(await jefe.getTask('c')).toMatchObject({
    status: 'pending',
    wait: { code: 'agent_slot' },
  });
  jefe.agent.release('a');
  jefe.agent.release('b');
  const tasks = Object.values(await jefe.waitUntilIdle());
  expect(new Set(tasks.map(({ attempts }) => attempts[0].workspace)).size).toBe(2);
  expect(tasks.map(({ attempts }) => attempts[0].candidate?.paths)).toEqual([
    ['a.txt'],
    ['b.txt'],
    ['c.txt'],
    ['d.txt'],
  ]);
});

test('overlapping tasks run in order, and the second is replayed without a rejected first', async () => {
  const jefe = await startJefe({
    script: { a: { write: { 'src/a': 'a' }, waitFor: 'a' }, b: { run: 'test -f src/a && echo b > src/b' } },
  });
  await jefe.launch(makePlan([makePlanTask('a', { files: ['src/**'] }), makePlanTask('b', { files: ['src/b'] })]));
  await jefe.waitForAgentPause('a');
  expect(await jefe.getTask('b')).toMatchObject({
    wait: { code: 'predecessor', keys: [(await jefe.getTask('a')).key] },
    reason: expect.stringContaining('src/b and src/**'),
  });
  jefe.agent.release('a');
  await jefe.waitUntilIdle();
  await jefe.api.tasks.reject(await jefe.getTaskInput('a'));
  const { b } = await jefe.waitUntilIdle();
  expect([b.status, b.attempts.length]).toEqual(['verified', 1]);
  await jefe.approve('b');
  expect(runGit(jefe.root, 'ls-files', 'src')).toBe('src/b');
});

test('an agent gets its variables and a prompt of four parts under its role', async () => {
  const jefe = await startJefe({ script: { a: { run: 'env | grep ^JEFE_ > env.txt' } } });
  const spec = {
    files: ['env.txt'],
    verify: 'test -s env.txt',
    deadline: '5m',
    acceptance: ['The variables are listed.'],
  };
  const { a } = await jefe.run(makePlan([makePlanTask('a', spec)]));
  const env = runGit(jefe.root, 'show', `${a.attempts[0].candidate?.head}:env.txt`);
  for (const line of ['PLAN_ID=plan', 'TASK_ID=a', 'ROLE=developer', 'ATTEMPT=1', 'PORT=\\d+', 'RESULT=/.+']) {
    expect(env).toMatch(new RegExp(`^JEFE_${line}$`, 'm'));
  }
  expect(jefe.agent.getPrompts('a')[0]).toMatch(
    /developer.*## Original User Request\s+Improve the sample.*## Context Pack.*## Current Task.*env\.txt.*test -s env\.txt.*5m.*## Acceptance Criteria.*are listed/is,
  );
  expect(a.attempts[0].deadlineAt - a.attempts[0].startedAt).toBe(300_000);
});

test('explorer, librarian, developer and reviewer work as one plan, each given only the reports of its dependencies', async () => {
  const jefe = await startJefe({
    script: {
      look: { say: `Found it in cart.js. ${'x'.repeat(40_000)} The end.` },
      docs: { say: 'The API takes cents.' },
    },
  });
  const chain = [
    makeReportTask('look', 'explorer'),
    makeReportTask('docs', 'librarian', ['look']),
    makePlanTask('code', { dependsOn: ['docs'] }),
    makeReportTask('check', 'reviewer', ['code']),
  ];
  const tasks = await jefe.run(makePlan(chain), { approve: true });
  expect(getStatuses(tasks)).toEqual({ look: 'done', docs: 'done', code: 'merged', check: 'done' });
  const [forDocs] = jefe.agent.getPrompts('docs');
  expect(forDocs).toContain('Found it in cart.js');
  expect(forDocs.length).toBeLessThan(20_000);
  expect(readFileSync(/Full report: (.+)/.exec(forDocs)![1], 'utf8')).toContain('The end.');
  expect(jefe.agent.getPrompts('code')[0]).toContain('The API takes cents.');
  expect(jefe.agent.getPrompts('code')[0]).not.toContain('cart.js');
  expect(jefe.agent.getPrompts('check')[0]).toContain('code.txt');
  expect((await jefe.getPlan()).finishedAt).not.toBeNull();
});

test('a blocked task halts its plan, and each waiting task names it with the next step', async () => {
  const jefe = await startJefe({
    settings: { parallel: 1 },
    script: { a: { say: 'ROLE_EXECUTION_FAILED: no access' } },
  });
  const haltingPlan = makePlan([
    makePlanTask('a'),
    makePlanTask('b', { dependsOn: ['a'] }),
    makePlanTask('c', { dependsOn: ['hold'] }),
  ]);
  haltingPlan.tasks.splice(1, 0, makePlanTask('hold'));
  const halted = await jefe.run(haltingPlan);
  expect(halted.b).toMatchObject({
    wait: { code: 'blocked_dependency', keys: [halted.a.key] },
    reason: expect.stringMatching(/\ba\b.*Retry, take over or reject/),
  });
  expect(halted.c).toMatchObject({
    status: 'pending',
    wait: { code: 'plan_halted' },
    reason: expect.stringContaining('a is blocked'),
  });

  const tasks = await jefe.run(haltingPlan, { approve: true, keepGoing: true });
  expect(getStatuses(tasks)).toEqual({ a: 'blocked', hold: 'merged', b: 'pending', c: 'merged' });
  await jefe.api.tasks.reject(await jefe.getTaskInput('a'));
  expect((await jefe.waitUntilIdle()).b).toMatchObject({ status: 'blocked', blocker: 'dependency' });
  await jefe.api.tasks.retry(await jefe.getTaskInput('b'));
  expect((await jefe.waitUntilIdle()).b.status).toBe('merged');
});

test('--approve merges nothing while a task requires user action', async () => {
  const jefe = await startJefe({ script: { b: { exit: 1 } } });
  const start = jefe.getTip();
  const { a } = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]), { approve: true });
  expect(a).toMatchObject({ status: 'verified', reason: expect.stringContaining('b is blocked') });
  expect(jefe.getTip()).toBe(start);
});

test('a task that no command checked merges only with explicit approval', async () => {
  const jefe = await startJefe({ settings: { test: '' } });
  const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  expect([a.status, findGate(a, 'tests')?.status]).toEqual(['verified', 'not_checked']);
  const tasks = [{ key: a.key, hash: a.attempts[0].candidate!.hash }];
  await expect(jefe.api.tasks.approve({ repo: jefe.root, tasks, byName: false })).rejects.toThrow(
    matchError('explicit_approval_required'),
  );
  expect((await jefe.approve('a')).a.status).toBe('merged');
});

test('a paused plan starts nothing until it is resumed', async () => {
  const jefe = await startJefe({ script: { a: { write: { 'a.txt': 'a' }, waitFor: 'a' } } });
  const planInput = { repo: jefe.root, planId: 'plan' };
  await jefe.launch(makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })]));
  await jefe.waitForAgentPause('a');
  await jefe.api.plans.pause(planInput);
  jefe.agent.release('a');
  const { a, b } = await jefe.waitUntilIdle();
  expect([a.status, b.status, b.wait?.code]).toEqual(['verified', 'pending', 'plan_paused']);
  await jefe.api.plans.resume(planInput);
  expect((await jefe.waitUntilIdle()).b.status).toBe('verified');
});

test('cancelling a plan terminates its processes and retains the attempt under a ref', async () => {
  const pidFile = join(makeTempDirectory(), 'pid');
  const run = `sleep 600 & echo $! > ${pidFile}`;
  const jefe = await startJefe({ script: { a: { write: { 'half.txt': 'half' }, run, waitFor: 'a' } } });
  await jefe.launch(makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })]));
  await jefe.waitForAgentPause('a');
  await jefe.api.plans.cancel({ repo: jefe.root, planId: 'plan' });
  expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'cancelled', b: 'cancelled' });
  await vi.waitFor(() => expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow(), 20_000);
  const ref = runGit(jefe.root, 'for-each-ref', '--format=%(refname)', 'refs/jefe');
  expect(runGit(jefe.root, 'show', `${ref}:half.txt`)).toBe('half');
  expect(runGit(jefe.root, 'status', '--porcelain')).toBe('');
  expect(existsSync(join(jefe.root, 'half.txt'))).toBe(false);
});

test('after a restart no agent starts automatically, and the task continues from its edits', async () => {
  const script = { a: [{ write: { 'one.txt': '1' }, waitFor: 'a' }, { run: 'cp one.txt two.txt' }] };
  const first = await startJefe({ script });
  const singleTaskPlan = makePlan([makePlanTask('a')]);
  await first.launch(singleTaskPlan, { approve: true });
  await first.waitForAgentPause('a');
  await first.close();

  const jefe = await startJefe({ repo: first.root, mode: 'server' });
  expect((await jefe.waitUntilIdle()).a).toMatchObject({
    status: 'pending',
    wait: { code: 'plan_inactive' },
  });
  expect((await jefe.run(singleTaskPlan)).a.status).toBe('verified');
  expect((await jefe.getTask('a')).attempts[1].candidate?.paths).toEqual(['one.txt', 'two.txt']);
});

test('a changed plan under the same id reports the differences and starts nothing', async () => {
  const jefe = await startJefe();
  await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]));
  const edited = makePlan([makePlanTask('a', { scope: 'Other work', files: ['x'] }), makePlanTask('c')], {
    goal: 'Another goal',
  });
  await expect(jefe.launch(edited)).rejects.toThrow(
    matchError(
      'plan_id_in_use',
      'goal changed, task b was removed, task a changed its scope and files and task c was added',
    ),
  );
  expect(Object.keys(await jefe.waitUntilIdle())).toEqual(['a', 'b']);
});

test("the plan's review blocks --approve, which the user can override", async () => {
  const jefe = await startJefe({ script: { reviewer: { say: 'VERDICT: BLOCKERS\n- a and b contradict each other' } } });
  const { a } = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')], { review: true }), { approve: true });
  expect(a).toMatchObject({ status: 'verified', reason: expect.stringContaining('contradict') });
  expect(jefe.agent.getPrompts('reviewer')).toEqual([expect.stringMatching(/Improve the sample.*a\.txt.*b\.txt/s)]);
  expect(getStatuses(await jefe.approve('a', 'b'))).toEqual({ a: 'merged', b: 'merged' });
});

test("reviewer's result for the acceptance sentences can return a task, and then let it pass", async () => {
  const reviewer = [{ say: 'VERDICT: BLOCKERS\n- the file is too short' }, { say: 'VERDICT: OKAY' }];
  const jefe = await startJefe({ script: { reviewer } });
  const { a } = await jefe.run(makePlan([makePlanTask('a', { acceptance: ['The file is long.'] })]));
  expect([a.status, a.attempts.length, findGate(a, 'acceptance')?.status]).toEqual(['verified', 2, 'passed']);
  expect(jefe.agent.getPrompts('a')[1]).toContain('the file is too short');
});

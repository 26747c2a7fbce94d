import { describe, expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { findGate, getStatuses, makePlan, makePlanTask, startJefe } from '#test/support/harness.ts';
import { runGit } from '#test/support/repository.ts';
import type { Turn } from '#test/support/scripted-agent.ts';

const append = (line: string): Turn => ({ run: `echo '${line}' >> shared.txt` });

describe.each([
  ['depends on', { dependsOn: ['a'] }],
  ['only runs after', {}],
])('b %s a and edits the same file; a is rejected', (_, relation) => {
  async function rejectParent(secondTurn: Turn, action: 'reject' | 'cancel' = 'reject') {
    const script = {
      a: append('line of a'),
      b: [{ ...append('line of b'), write: { 'b.txt': 'b' } }, secondTurn],
    };
    const jefe = await startJefe({ files: { 'shared.txt': 'start\n' }, script });
    const files = ['shared.txt', 'b.txt'];
    await jefe.run(makePlan([makePlanTask('a', { files }), makePlanTask('b', { files, ...relation })]));
    await jefe.api.tasks[action](await jefe.getTaskInput('a'));
    if ((await jefe.waitUntilIdle()).b.status === 'blocked') await jefe.api.tasks.retry(await jefe.getTaskInput('b'));
    return { jefe, b: (await jefe.waitUntilIdle()).b };
  }

  test('the agent is told, starts without the rejected lines, and retains its other work', async () => {
    const { jefe, b } = await rejectParent(append('line of b'));
    const prompt = jefe.agent.getPrompts('b')[1];
    expect(prompt).toMatch(/rejected a\n[^]*\+line of a[^]*shared\.txt[^]*\+line of b/);
    expect(prompt).not.toContain('both sides');
    expect(findGate(b, 'changes')?.status).toBe('passed');
    expect((await jefe.approve('b')).b.status).toBe('merged');
    expect(runGit(jefe.root, 'show', 'main:shared.txt')).toBe('start\nline of b');
    expect(runGit(jefe.root, 'show', 'main:b.txt')).toBe('b');
  });

  test.each(['reject', 'cancel'] as const)('a change that restores the lines is flagged after %s', async (action) => {
    const { jefe, b } = await rejectParent({ write: { 'shared.txt': 'start\n  line of a\nline of b\n' } }, action);
    expect(findGate(b, 'changes')).toMatchObject({ status: 'flagged', findings: [{ path: 'shared.txt', line: 2 }] });
    const tasks = [{ key: b.key, hash: b.attempts.at(-1)!.candidate!.hash }];
    await expect(jefe.api.tasks.approve({ repo: jefe.root, tasks, byName: false })).rejects.toThrow(
      matchError('explicit_approval_required'),
    );
  });
});

test.each([
  ['repeats the rejected deletion', 'one\nTHREE\n', 'flagged'],
  ['does not', 'one\ntwo\nTHREE\n', 'passed'],
])('a retry that %s', async (_, content, status) => {
  const script = {
    a: { write: { list: 'one\nthree\n' } },
    b: [{ write: { list: 'one\nTHREE\n' } }, { write: { list: content } }],
  };
  const jefe = await startJefe({ files: { list: 'one\ntwo\nthree\n' }, script });
  await jefe.run(makePlan(['a', 'b'].map((id) => makePlanTask(id, { files: ['list'] }))));
  await jefe.api.tasks.reject(await jefe.getTaskInput('a'));
  expect(findGate((await jefe.waitUntilIdle()).b, 'changes')?.status).toBe(status);
});

test('restoring a cancelled parent verifies the task on top of it again, without an agent', async () => {
  const script = { a: append('line of a'), b: append('line of b') };
  const jefe = await startJefe({ files: { 'shared.txt': 'start\n' }, script });
  await jefe.run(makePlan(['a', 'b'].map((id) => makePlanTask(id, { files: ['shared.txt'] }))));
  await jefe.api.plans.pause({ repo: jefe.root, planId: 'plan' });
  await jefe.api.tasks.cancel(await jefe.getTaskInput('a'));
  expect((await jefe.waitUntilIdle()).b.status).toBe('pending');
  await jefe.api.tasks.restore(await jefe.getTaskInput('a'));
  expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'verified', b: 'verified' });
  await jefe.approve('a', 'b');
  expect(runGit(jefe.root, 'show', 'main:shared.txt')).toBe('start\nline of a\nline of b');
  expect(jefe.agent.getPrompts('b')).toHaveLength(1);
});

describe('a pass in a shared run', () => {
  /** `a` passes only together with the first version of `b`; `c` passes alone. */
  async function shareRun() {
    const script = {
      a: [{ write: { 'a.txt': 'a' }, waitFor: 'a' }, { say: 'ROLE_EXECUTION_FAILED: it needs b' }],
      b: [{ write: { 'b.txt': 'b' }, waitFor: 'b' }, { write: { 'b.txt': null, 'other.txt': 'b' } }],
      c: { write: { 'c.txt': 'c' }, waitFor: 'c' },
    };
    const jefe = await startJefe({ script, settings: { test: '[ ! -e a.txt ] || [ -e b.txt ]' } });
    const ids = ['a', 'b', 'c'];
    await jefe.launch(
      makePlan(
        ids.map((id) => makePlanTask(id)),
        { onFailure: 'continue' },
      ),
    );
    await jefe.waitForAgentPause(...ids);
    for (const id of ids) jefe.agent.release(id);
    const { a } = await jefe.waitUntilIdle();
    expect(a.status).toBe('verified');
    expect(findGate(a, 'tests')?.sharedWith).toContain('plan/b');
    return jefe;
  }

  test('is void once a task that shared it is rejected', async () => {
    const jefe = await shareRun();
    await jefe.api.tasks.reject(await jefe.getTaskInput('b'));
    const tasks = await jefe.waitUntilIdle();
    expect(getStatuses(tasks)).toEqual({ a: 'blocked', b: 'rejected', c: 'verified' });
    expect(tasks.c.attempts).toHaveLength(1);
  });

  test('is void once a task that shared it is revised', async () => {
    const jefe = await shareRun();
    await jefe.api.tasks.revise({ ...(await jefe.getTaskInput('b')), comments: [{ text: 'Use another file.' }] });
    expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'blocked', b: 'verified', c: 'verified' });
  });

  test('lets the user approve at once after a rejection, and merges only what passes again', async () => {
    const jefe = await shareRun();
    await jefe.api.tasks.reject(await jefe.getTaskInput('b'));
    await jefe.waitForTask('c', 'verifying');
    await jefe.approve('a', 'c');
    expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'blocked', b: 'rejected', c: 'merged' });
  });
});

test('with base rejected, top names middle, and continues once middle is retried', async () => {
  const jefe = await startJefe();
  const tasks = [
    makePlanTask('base'),
    makePlanTask('middle', { dependsOn: ['base'] }),
    makePlanTask('top', { dependsOn: ['middle'] }),
  ];
  await jefe.run(makePlan(tasks));
  await jefe.api.tasks.reject(await jefe.getTaskInput('base'));
  expect((await jefe.waitUntilIdle()).top).toMatchObject({
    blocker: 'dependency',
    wait: { code: 'blocked_dependency', keys: ['plan/middle'] },
    reason: expect.stringContaining('middle'),
  });
  await expect(jefe.api.tasks.retry(await jefe.getTaskInput('top'))).rejects.toThrow(
    matchError('dependency_blocked', 'middle', 'base'),
  );
  await jefe.api.tasks.retry(await jefe.getTaskInput('middle'));
  expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ base: 'rejected', middle: 'verified', top: 'verified' });
});

test('an override calls no agent: the task stays blocked on the remaining failure', async () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const write = { 'a.txt': 'a', 'config.txt': `token=${token}\n`, [`${token}.txt`]: 'a' };
  const jefe = await startJefe({ script: { a: { write } } });
  const { a } = await jefe.run(makePlan([makePlanTask('a', { files: ['a.txt'] })]));
  await jefe.api.tasks.widen(await jefe.getTaskInput('a'));
  const widened = (await jefe.waitUntilIdle()).a;
  expect(widened.status).toBe('blocked');
  expect([findGate(widened, 'scope')?.status, findGate(widened, 'secrets')?.status]).toEqual(['passed', 'failed']);
  await jefe.api.tasks.waive({ ...(await jefe.getTaskInput('a')), reason: 'A test value' });
  expect((await jefe.waitUntilIdle()).a.status).toBe('verified');
  expect(jefe.agent.getPrompts('a')).toHaveLength(a.attempts.length);
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { makeCliProject, waitUntil, writePlanFile, serveRepository, getStatuses } from '#test/support/cli-project.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { readProcessUsage } from '#test/support/process-usage.ts';

it('registers, reroutes, pauses and resumes a task, and drops or defers its duplicates', async () => {
  const { jefe, countCommits: commits } = makeCliProject();
  const add = async () => (await jefe('add', 'Fix the login redirect loop', '--json')).json.tasks[0];
  const [first, second, third] = [await add(), await add(), await add()];
  expect(getStatuses((await jefe('drop', second.id, '--json')).json)).toEqual({ [second.id]: 'cancelled' });
  expect(getStatuses((await jefe('restore', second.id, '--json')).json)).toEqual({ [second.id]: 'blocked' });
  expect((await jefe('cancel', '--plan', third.planId)).code).toBe(0);
  expect(getStatuses((await jefe('restore', '--plan', third.planId, '--json')).json)).toEqual({
    [third.id]: 'blocked',
  });
  expect(getStatuses((await jefe('wait', third.id, '--json')).json)).toEqual({ [third.id]: 'pending' });
  expect((await jefe('reroute', first.id, 'backend-engineer', '--json')).json.tasks[0].role).toBe('backend-engineer');
  expect((await jefe('resume', first.planId, '--approve')).code).toBe(0);
  expect([(await jefe('pause', third.planId)).code, commits()]).toEqual([0, 2]);
  expect((await jefe('trace', first.planId)).stdout).toContain('You asked for one task');
  expect((await jefe('approve', 'a', 'b', '--change', 'abc')).code).toBe(2);
});

it('passes a follow-up to a running agent and an answer to one that asked', async () => {
  const script = { a: [{ waitFor: 'never' }, { say: 'QUESTION: Which colour?' }, { write: { 'a.txt': 'blue' } }] };
  const { jefe, start, agent } = makeCliProject({ script });
  const running = start('run', writePlanFile(makePlan([makePlanTask('a')])));
  await waitUntil(() => agent.getPrompts('a').length === 1);
  expect((await jefe('message', 'a', 'Keep it short')).code).toBe(0);
  expect((await running.ended).code).toBe(1);
  expect((await jefe('answer', 'a', '--text', 'Red', '--request', 'earlier')).stderr).toContain('request has changed');
  expect(getStatuses((await jefe('answer', 'a', '--text', 'Blue, please', '--json')).json)).toEqual({ a: 'verified' });
  expect(agent.getPrompts('a').slice(1)).toEqual([
    expect.stringContaining('Keep it short'),
    expect.stringContaining('Blue, please'),
  ]);
  expect(await jefe('publish', 'plan')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('merges directly into main'),
  });
});

it.runIf(process.platform === 'linux')('starts no process while it sits idle with a waiting task', async () => {
  const { root, jefe } = makeCliProject();
  await jefe('run', writePlanFile(makePlan([makePlanTask('a')])));
  const { api, pid } = await serveRepository(root);
  await (await api.watch({ repo: root, attended: true })).next();
  const staysQuiet = async () => {
    const before = readProcessUsage(pid);
    await sleep(1_500);
    const after = readProcessUsage(pid);
    return !after.hasChild && after.childFaults === before.childFaults && after.cpuMs - before.cpuMs <= 20;
  };
  await expect(waitUntil(staysQuiet)).resolves.toBe(true);
});

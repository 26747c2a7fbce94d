import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { getStatuses, makePlan, makePlanTask, startJefe } from '#test/support/harness.ts';
import { runGit, writeFiles } from '#test/support/repository.ts';

const makeChain = () => makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })], { review: false });

test('a restored task retains its change, and releases the tasks that it blocked', async () => {
  const jefe = await startJefe();
  await jefe.run(makeChain());
  const input = await jefe.getTaskInput('a');
  await expect(jefe.api.tasks.restore(input)).rejects.toThrow(matchError('action_unavailable'));
  await jefe.api.tasks.cancel(input);
  expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'cancelled', b: 'blocked' });

  await jefe.api.tasks.restore(input);
  expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'verified', b: 'verified' });
  expect(getStatuses(await jefe.approve('a', 'b'))).toEqual({ a: 'merged', b: 'merged' });
  expect([jefe.agent.getPrompts('a').length, jefe.agent.getPrompts('b').length]).toEqual([1, 1]);
});

test('a cancelled plan is restored after a restart and a gc, without the task that was cancelled on its own', async () => {
  const script = { a: [{ write: { 'first.txt': '1' }, waitFor: 'never' }, { write: { 'second.txt': '2' } }] };
  const first = await startJefe({ script });
  const planInput = { repo: first.root, planId: 'plan' };
  const tasks = [...makeChain().tasks, makePlanTask('unneeded', { dependsOn: ['a'] })];
  await first.launch(makePlan(tasks, { review: false }));
  await first.waitForAgentPause('never');
  await expect(first.api.plans.restore(planInput)).rejects.toThrow(matchError('nothing_to_restore'));
  await first.api.tasks.cancel(await first.getTaskInput('unneeded'));
  await first.api.plans.cancel(planInput);
  await first.waitUntilIdle();
  expect((await first.getPlan()).finishedAt).not.toBeNull();
  await first.close();
  runGit(first.root, 'gc', '-q', '--prune=now');

  const jefe = await startJefe({ repo: first.root });
  await jefe.api.plans.restore(planInput);
  const restored = await jefe.waitUntilIdle();
  expect(getStatuses(restored)).toEqual({ a: 'verified', b: 'verified', unneeded: 'cancelled' });
  expect(restored.a!.attempts.at(-1)?.candidate?.paths).toEqual(['first.txt', 'second.txt']);
  expect((await jefe.getPlan()).finishedAt).toBeNull();
});

test('manual edits are restored after their workspace was returned to the pool', async () => {
  const jefe = await startJefe();
  await jefe.run(makePlan([makePlanTask('a')]));
  const input = await jefe.getTaskInput('a');
  writeFiles((await jefe.api.tasks.takeOver(input)).workspace!, { 'manual.txt': 'mine' });
  await jefe.api.tasks.cancel(input);
  await jefe.waitForTask('a', ({ workspace }) => workspace === null);

  const { blocker, workspace } = await jefe.api.tasks.restore(input);
  expect([blocker, readFileSync(join(workspace!, 'manual.txt'), 'utf8')]).toEqual(['by_hand', 'mine']);
  await jefe.api.tasks.handBack(input);
  expect((await jefe.waitForTask('a', 'verified')).attempts.at(-1)?.candidate?.paths).toEqual(['a.txt', 'manual.txt']);
});

test('an answer to one request is refused for a later request with the same text', async () => {
  const jefe = await startJefe({ script: { a: { say: 'QUESTION: Continue?' } } });
  const { a } = await jefe.run(makePlan([makePlanTask('a')]));
  const answer = { ...(await jefe.getTaskInput('a')), requestId: a!.request!.id, text: 'Yes' };
  await jefe.api.tasks.answer(answer);
  expect((await jefe.waitUntilIdle()).a!.request?.text).toBe('Continue?');
  await expect(jefe.api.tasks.answer(answer)).rejects.toThrow(matchError('request_changed'));
});

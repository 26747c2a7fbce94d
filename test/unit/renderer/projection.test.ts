import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Update } from '#shared/domain/live.ts';
import { TASK_STATUSES } from '#shared/domain/task-status.ts';
import { requiresUserAction, type Task } from '#shared/domain/task.ts';
import { buildLanes } from '#renderer/features/lanes/lanes.ts';
import { applyUpdate, EMPTY_PROJECTION } from '#shared/domain/projection.ts';
import { makeSamplePlan, makeSampleTask } from '#test/support/history.ts';

const update = (tasks: Task[], first = false): Update => ({ first, seq: 1, plans: [], tasks, activity: {} });

const anyTask = fc
  .record({ order: fc.nat(11), status: fc.constantFrom(...TASK_STATUSES), asks: fc.boolean() })
  .map(({ order, status, asks }) =>
    makeSampleTask(`t${order}`, {
      planId: `plan${order % 3}`,
      order,
      status,
      request: asks && status === 'in_progress' ? { kind: 'question', text: 'Which?' } : null,
    }),
  );
const anyUpdates = fc.array(fc.uniqueArray(anyTask, { selector: ({ key }) => key }), { maxLength: 20 });

test('any series of updates leaves the latest of each task, in plan order', () => {
  fc.assert(
    fc.property(anyUpdates, (updates) => {
      const projection = updates.reduce((old, tasks) => applyUpdate(old, update(tasks)), EMPTY_PROJECTION);
      const latest = [...new Map(updates.flat().map((task) => [task.key, task])).values()];
      latest.sort((a, b) => a.order - b.order);
      expect(projection.waiting).toEqual(latest.filter(requiresUserAction));
      expect(projection.planTasks).toEqual(Map.groupBy(latest, ({ planId }) => planId));
    }),
    { seed: 5 },
  );
});

test('the first update after a lost connection replaces the projection', () => {
  const before = applyUpdate(EMPTY_PROJECTION, update([makeSampleTask('old', { status: 'verified' })], true));
  const after = applyUpdate(before, update([makeSampleTask('new')], true));
  expect([...after.tasks.keys()]).toEqual(['plan/new']);
  expect(after.waiting).toEqual([]);
});

test('what an update does not touch keeps its identity, so that it is not drawn again', () => {
  const quiet = makeSampleTask('quiet', { planId: 'other', status: 'verified' });
  const before = applyUpdate(EMPTY_PROJECTION, update([quiet, makeSampleTask('busy')], true));
  const after = applyUpdate(before, update([makeSampleTask('busy', { status: 'in_progress' })]));
  expect(after.planTasks.get('other')).toBe(before.planTasks.get('other'));
  expect(after.waiting).toBe(before.waiting);
  expect(after.plans).toBe(before.plans);
});

test('a role has one lane, with what is live at the top', () => {
  const lanes = buildLanes([
    makeSampleTask('merged', { status: 'merged' }),
    makeSampleTask('guide', { role: 'doc-writer' }),
    makeSampleTask('next'),
    makeSampleTask('running', { status: 'in_progress' }),
    makeSampleTask('stuck', { status: 'blocked' }),
  ]);
  expect(lanes.map(({ role, tasks }) => [role, tasks.map(({ id }) => id)])).toEqual([
    ['developer', ['stuck', 'running', 'next', 'merged']],
    ['doc-writer', ['guide']],
  ]);
});

test('an update of one task of an old plan leaves that plan to be fetched whole', () => {
  const before = applyUpdate(EMPTY_PROJECTION, {
    ...update([], true),
    plans: [makeSamplePlan('plan', { finishedAt: 1 })],
  });
  expect(applyUpdate(before, update([makeSampleTask('one')])).planTasks.has('plan')).toBe(false);
});

test('an old plan that is reopened gets its tasks', () => {
  const plan = makeSamplePlan('plan');
  const blocked = makeSampleTask('a', { status: 'blocked' });
  const old = applyUpdate(EMPTY_PROJECTION, { ...update([], true), plans: [{ ...plan, finishedAt: 1 }] });
  expect(applyUpdate(old, { ...update([blocked]), plans: [{ ...plan, finishedAt: null }] }).waiting).toEqual([blocked]);
});

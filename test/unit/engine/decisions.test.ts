import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTask } from '#shared/domain/factories.ts';
import { orderOverlaps } from '#shared/domain/overlaps.ts';
import { getNextRetryAction } from '#shared/domain/retry-policy.ts';
import { bisectItems } from '#electron/gates/bisection.ts';
import { runInTimeSlices } from '#electron/platform/async/time-slices.ts';
import { scheduleTasks } from '#shared/domain/scheduler.ts';
import { canTransition, isTerminalStatus, TASK_STATUSES } from '#shared/domain/task-status.ts';
import type { Attempt, Task } from '#shared/domain/task.ts';
import { formatUsd, sumCosts } from '#shared/domain/usage.ts';
import { truncateToBudget } from '#electron/dispatcher/prompt.ts';
import { buildCommitMessage } from '#electron/merge-queue/message.ts';
import { parseRawDiff } from '#electron/platform/git/diff.ts';
import { makeSavedAttempt } from '#test/support/history.ts';
import { makePlanTask } from '#test/support/plans.ts';

const seeded = { seed: 5, numRuns: 200 };
const routing = { role: 'developer', matched: [], reason: '' };

test('a terminal status has no transition, and only gates lead to verified', () => {
  expect(TASK_STATUSES.filter(isTerminalStatus)).toEqual(['merged', 'done', 'rejected', 'cancelled']);
  expect(TASK_STATUSES.filter((from) => canTransition(from, 'verified'))).toEqual(['verifying', 'approved']);
  expect(TASK_STATUSES.filter((from) => canTransition(from, 'approved'))).toEqual(['verified']);
  expect(TASK_STATUSES.filter((from) => canTransition(from, 'cancelled'))).toEqual(
    TASK_STATUSES.filter((each) => !isTerminalStatus(each)),
  );
});

test('for any outcomes, a task is blocked within five counted attempts', () => {
  const outcomes = fc.array(fc.constantFrom('weak', 'failed', 'excused', 'passed'), { minLength: 30, maxLength: 30 });
  fc.assert(
    fc.property(outcomes, (all) => {
      const blockIndex = all.findIndex(
        (each, index) =>
          (each === 'weak' || each === 'failed') && getNextRetryAction(all.slice(0, index), each).next === 'block',
      );
      const failures = all
        .slice(0, blockIndex < 0 ? undefined : blockIndex)
        .filter((each) => each === 'weak' || each === 'failed');
      expect(failures.length).toBeLessThan(5);
      expect(failures.filter((each) => each === 'failed').length).toBeLessThan(2);
    }),
    seeded,
  );
  expect(
    [[], ['weak'], ['weak', 'excused', 'weak']].map((earlier) => getNextRetryAction(earlier as never, 'weak').next),
  ).toEqual(['retry', 'advise', 'block']);
  expect(getNextRetryAction(['passed', 'passed', 'passed', 'failed'], 'weak').next).toBe('block');
});

test('the scheduler respects dependencies, overlaps and the limit, and finishes every plan', async () => {
  const specs = fc.array(
    fc.record({
      needs: fc.uniqueArray(fc.nat(11), { maxLength: 2 }),
      file: fc.constantFrom('a/**', 'a/x', 'b', 'c', 'd'),
    }),
    { minLength: 1, maxLength: 12 },
  );
  const property = fc.asyncProperty(
    specs,
    fc.integer({ min: 1, max: 4 }),
    fc.infiniteStream(fc.nat()),
    async (all, limit, picks) => {
      const blank = all.map(({ needs, file }, index) => {
        const dependsOn = needs.filter((each) => each < index).map(String);
        return createTask('p', makePlanTask(String(index), { dependsOn, files: [file] }), index, routing);
      });
      const tasks = new Map((await runInTimeSlices(orderOverlaps([], blank))).map((each) => [each.key, each]));
      const running: Task[] = [];
      const conditions = {
        target: 'main',
        tip: 'tip',
        ordersOverlaps: true,
        stopped: null,
        halted: null,
        overBudget: null,
      };
      for (let done = 0; done < all.length; done++) {
        const { steps, progressingKeys } = scheduleTasks({
          tasks,
          open: [...tasks.values()],
          conditions: () => conditions,
          hasJob: (key) => running.some((each) => each.key === key),
          findRateLimit: () => null,
          freeSlots: limit - running.length,
        });
        expect(progressingKeys.size).toBe(all.length - done);
        for (const { task: started } of steps.filter((step) => step.do === 'start')) {
          const overlappingTasks = [...tasks.values()].filter(
            ({ order, files }) => order < started.order && files![0][0] === started.files![0][0],
          );
          const before = [...overlappingTasks, ...started.dependsOn.map((key) => tasks.get(key)!)];
          expect(before.filter(({ status }) => status !== 'verified')).toEqual([]);
          running.push(started);
        }
        expect(running.length).toBeLessThanOrEqual(limit);
        const [finished] = running.splice(picks.next().value % running.length, 1);
        tasks.set(finished.key, {
          ...finished,
          status: 'verified',
          attempts: [{ parents: [] } as unknown as Attempt],
        });
      }
    },
  );
  await fc.assert(property, seeded);
});

test('bisection accepts the same tasks as testing them one by one, in few runs', async () => {
  const conflicts = fc.array(fc.uniqueArray(fc.nat(15), { minLength: 1, maxLength: 2 }), { maxLength: 3 });
  const property = fc.asyncProperty(conflicts, async (sets) => {
    const fails = (items: number[]) => sets.some((set) => set.every((each) => items.includes(each)));
    const dependsOn = (item: number, other: number) => item === other + 8;
    const items = [...Array(16).keys()];
    const expected: number[] = [];
    for (const item of items)
      if ((item < 8 || expected.includes(item - 8)) && !fails([...expected, item])) expected.push(item);
    let runs = 0;
    const testBatch = async (together: number[]) => (runs++, fails(together) ? { failure: 'clash' } : null);
    const { accepted, rejected } = await bisectItems(items, { test: testBatch, dependsOn });
    expect(accepted).toEqual(expected);
    expect(runs).toBeLessThanOrEqual(1 + 5 * rejected.length);
  });
  await fc.assert(property, seeded);
});

test('a context pack stays within its budget, and truncates nothing that fits', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ maxLength: 200, size: 'max' })), fc.nat(600), (texts, budget) => {
      const truncated = truncateToBudget(texts, budget);
      expect(truncated.join('').length).toBeLessThanOrEqual(budget);
      if (texts.join('').length <= budget) expect(truncated).toEqual(texts);
    }),
    seeded,
  );
});

test('cost that was not reported is unknown, never zero', () => {
  const unknown = { tokens: null, usd: null };
  const sums = [[], [unknown], [unknown, { tokens: 5, usd: 1.5 }], [{ tokens: 0, usd: 0 }]].map(sumCosts);
  expect(sums.map(formatUsd)).toEqual(['unknown', 'unknown', 'at least $1.50', '$0.00']);
});

test("git's list of changed files is read whatever their names, and truncated output is rejected", () => {
  const name = fc.string({ unit: 'binary', minLength: 1 }).filter((text) => !text.includes('\0'));
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.option(name)), { minLength: 1 }), (files) => {
      const entries = files.map(([path, old]) => `:100644 100644 a1 b2 ${old ? `R90\0${old}` : 'M'}\0${path}\0`);
      expect(parseRawDiff(entries.join('')).map(({ path, oldPath }) => [path, oldPath ?? null])).toEqual(files);
      expect(() => parseRawDiff(entries.join('').slice(0, -1))).toThrow('git diff-tree');
    }),
    seeded,
  );
});

describe("a commit's subject", () => {
  const getSubject = (scope: string, answer = '') =>
    buildCommitMessage(
      { ...createTask('p', makePlanTask('a', { scope }), 0, routing), attempts: [makeSavedAttempt('p/a')] },
      answer,
    ).split('\n')[0];
  test.for([
    ['Add a tip to cart.js. Round it up.', 'Add a tip to cart.js'],
    ['Support units, e.g. grams.', 'Support units, e.g. grams'],
    ['Fix it\n\nIt is broken.', 'Fix it'],
    [`Make ${'very '.repeat(20)}long`, `Make ${'very '.repeat(12)}very…`],
  ])('comes from the first sentence of %j', ([scope, expected]) => expect(getSubject(scope)).toBe(expected));

  test('is the last one that the agent proposed', () => {
    expect(getSubject('Fix it', 'Commit message: draft\n- Commit message: "fix: round once"')).toBe('fix: round once');
  });
});

import { expect, test } from 'vitest';
import { getAvailableActions, isActionAvailable } from '#shared/domain/actions.ts';
import { getPlanStatus } from '#shared/domain/plan-status.ts';
import { makeSamplePlan, makeSampleTask } from '#test/support/history.ts';

const plan = makeSamplePlan('plan');

test.each([
  ['verified', ['approve', 'reject', 'revise', 'reroute', 'cancel', 'openWorkspace', 'takeOver']],
  ['merged', ['undo']],
  ['rejected', []],
  ['cancelled', ['restore']],
] as const)('a %s task allows %j', (status, expected) => {
  expect(getAvailableActions(makeSampleTask('a', { status }), plan)).toEqual(expected);
});

test('handBack requires a blocked task with a workspace', () => {
  expect(isActionAvailable(makeSampleTask('a', { status: 'blocked', workspace: '/w' }), 'handBack')).toBe(true);
  expect(isActionAvailable(makeSampleTask('a', { status: 'blocked' }), 'handBack')).toBe(false);
  expect(isActionAvailable(makeSampleTask('a', { workspace: '/w' }), 'handBack')).toBe(false);
});

const ACTIVITIES = {
  busy: { activePlanIds: ['plan'], busyPlanIds: ['plan'] },
  inactive: { activePlanIds: [], busyPlanIds: [] },
  absent: null,
};

test.each([
  ['pending', 'busy', 'running'],
  ['pending', 'inactive', 'interrupted'],
  ['pending', 'absent', 'interrupted'],
  ['approved', 'inactive', 'waiting'],
  ['approved', 'absent', 'interrupted'],
  ['verified', 'absent', 'waiting'],
  ['blocked', 'busy', 'halted'],
] as const)('a plan with a %s task and a %s owner is %s', (status, owner, expected) => {
  expect(getPlanStatus(plan, [makeSampleTask('a', { status })], ACTIVITIES[owner])).toBe(expected);
});

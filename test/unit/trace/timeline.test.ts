import { expect, test } from 'vitest';
import { buildTimeline } from '#shared/domain/timeline/timeline.ts';
import { makeSamplePlan, makeSampleTask } from '#test/support/history.ts';
import { makeSampleTrace } from './sample.ts';

const NOW = 2_000;

function findRow({ plan, tasks, entries }: ReturnType<typeof makeSampleTrace>, label: string) {
  const rows = buildTimeline(plan, tasks, entries, NOW).lanes.flatMap((lane) => lane.rows);
  return rows.find((row) => row.label === label)!;
}

test("there is one lane per role, after Jefe's own, and a consultation is in the consulted role's", () => {
  const { plan, tasks, entries } = makeSampleTrace();
  const { lanes, start, end, cost } = buildTimeline(plan, tasks, entries, NOW);
  expect(lanes.map(({ role }) => role)).toEqual(['Jefe', 'explorer', 'developer', 'doc-writer', 'oracle']);
  expect(lanes.at(-1)!.rows).toMatchObject([
    { label: 'api', spans: [{ label: 'Advice', attempt: 1, record: 'advice' }] },
  ]);
  expect({ start, end }).toEqual({ start: 1_000, end: NOW });
  expect(cost).toMatchObject({ usd: 2, usdPartial: true });
});

test("a task's row covers its lifetime with attempts and waits, and contains its gates and decisions", () => {
  const { spans, markers } = findRow(makeSampleTrace(), 'api');
  expect(spans.map(({ label, start, end, attempt }) => [label, start, end, attempt])).toEqual([
    ['Waiting', 1_000, 1_110, null],
    ['Attempt 1', 1_110, 1_200, 1],
    ['At the gates', 1_200, 1_300, 1],
    ['tests', 1_220, 1_270, 1],
    ['Waiting', 1_300, 1_310, 1],
    ['Attempt 2', 1_310, 1_400, 2],
    ['At the gates', 1_400, 1_500, 2],
    ['tests', 1_420, 1_470, 2],
    ['Waiting for review', 1_500, 1_700, 2],
    ['In the merge queue', 1_700, 1_750, 2],
  ]);
  expect(markers.map(({ status, attempt }) => `${status} ${attempt}`)).toEqual(['pending 1', 'approved 2', 'merged 2']);
});

test('an open span ends at the current time, with its reason', () => {
  const last = findRow(makeSampleTrace(), 'docs').spans.at(-1);
  expect(last).toMatchObject({ label: 'Waiting for review', detail: 'Waits for your decision.', end: NOW, open: true });
});

test('an attempt that a crash left without an end time stops at the next transition', () => {
  const trace = makeSampleTrace();
  trace.api.attempts[0]!.endedAt = null;
  expect(findRow(trace, 'api').spans[1]).toMatchObject({ label: 'Attempt 1', end: 1_200, open: false });
});

test('the critical path follows the work that ended last, not the wait for a reviewer', () => {
  const { plan, tasks, entries, docs, api } = makeSampleTrace();
  expect(buildTimeline(plan, tasks, entries, NOW).criticalPath).toEqual(['plan/survey', 'plan/api']);
  api.after = [docs.key];
  docs.attempts[0]!.endedAt = 1_108;
  expect(buildTimeline(plan, tasks, entries, NOW).criticalPath).toEqual(['plan/docs', 'plan/api']);
});

test.each([
  ['agent_slot', ['plan/docs', 'plan/api']],
  ['plan_paused', ['plan/api']],
] as const)('after a wait with the code %s, the critical path is %j', (waitCode, expectedPath) => {
  const { plan, tasks, entries, api, docs } = makeSampleTrace();
  api.dependsOn = [];
  docs.attempts[0]!.endedAt = 1_108;
  const wait = { ...entries[0]!, key: api.key, type: 'task.changed', topic: 'wait', status: null, waitCode } as const;
  expect(buildTimeline(plan, tasks, [wait, ...entries], NOW).criticalPath).toEqual(expectedPath);
});

test('a plan in which nothing has run has no critical path', () => {
  expect(buildTimeline(makeSamplePlan(), [makeSampleTask('a')], [], NOW)).toMatchObject({ criticalPath: [], end: NOW });
});

import type { TraceEntry } from '#shared/domain/events.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import type { Task } from '#shared/domain/task.ts';
import { makeSampleAttempt, makeSamplePlan, makeSampleTask } from '#test/support/history.ts';

const makeGateResult = (startedAt: number, status: 'passed' | 'failed') => {
  return {
    name: 'tests',
    status,
    summary: `Tests ${status}.`,
    command: 'npm test',
    log: 'log',
    startedAt,
    durationMs: 50,
  };
};

/** `survey` reads, then `api` needs two attempts and merges, while `docs` runs concurrently and waits for review. */
export function makeSampleTrace() {
  const usage = { tokens: 1_000, usd: 0.5 };
  const survey = makeSampleTask('survey', {
    role: 'explorer',
    status: 'done',
    attempts: [makeSampleAttempt({ record: 'survey', startedAt: 1_010, endedAt: 1_100, outcome: 'passed', usage })],
  });
  const api = makeSampleTask('api', {
    status: 'merged',
    reason: 'Merged into main.',
    dependsOn: [survey.key],
    mergedCommit: 'abcdef0123456789',
    approval: { hash: 'h', by: 'person', at: 1_700 },
    attempts: [
      makeSampleAttempt({
        startedAt: 1_110,
        endedAt: 1_200,
        outcome: 'weak',
        gates: [makeGateResult(1_220, 'failed')],
        usage,
      }),
      makeSampleAttempt({
        number: 2,
        startedAt: 1_310,
        endedAt: 1_400,
        outcome: 'passed',
        gates: [makeGateResult(1_420, 'passed')],
        usage,
      }),
    ],
  });
  const docs = makeSampleTask('docs', {
    role: 'doc-writer',
    status: 'verified',
    reason: 'Waits for your decision.',
    attempts: [
      makeSampleAttempt({
        startedAt: 1_010,
        endedAt: 1_050,
        gates: [{ name: 'tests', status: 'not_checked', summary: '' }],
      }),
    ],
  });
  const moves: [number, Task, TaskStatus, TraceEntry['topic']][] = [
    [1_010, survey, 'in_progress', 'attempt'],
    [1_010, docs, 'in_progress', 'attempt'],
    [1_050, docs, 'verifying', 'attempt'],
    [1_060, docs, 'verified', 'gate'],
    [1_100, survey, 'verifying', 'attempt'],
    [1_105, survey, 'done', 'gate'],
    [1_110, api, 'in_progress', 'attempt'],
    [1_200, api, 'verifying', 'attempt'],
    [1_300, api, 'pending', 'decision'],
    [1_310, api, 'in_progress', 'attempt'],
    [1_400, api, 'verifying', 'attempt'],
    [1_500, api, 'verified', 'gate'],
    [1_700, api, 'approved', 'decision'],
    [1_750, api, 'merged', 'merge'],
  ];
  const entries = moves.map(([at, { key, id, role }, status, topic], index): TraceEntry => {
    const type = status === 'in_progress' ? 'attempt.started' : 'task.moved';
    return {
      seq: index + 2,
      at,
      type,
      topic,
      message: `Now ${status}.`,
      planId: 'plan',
      key,
      taskId: id,
      role,
      status,
    };
  });
  const advice = { role: 'oracle', agent: 'claude', record: 'advice', startedAt: 1_300, endedAt: 1_308, usage };
  const plan = makeSamplePlan('plan', {
    launchedAt: 1_000,
    consultations: [{ purpose: 'advice', key: api.key, ...advice }],
  });
  return { plan, tasks: [survey, api, docs], entries, survey, api, docs };
}

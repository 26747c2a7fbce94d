import { createCandidate } from '#shared/domain/candidate.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import { createTaskKey, type Attempt, type Task } from '#shared/domain/task.ts';

export function makeSamplePlan(id = 'plan', fields: Partial<Plan> = {}): Plan {
  const goal = fields.goal ?? 'Tidy the shop';
  return {
    id,
    goal,
    spec: { schemaVersion: '1.0.0', planId: id, goal },
    directory: '/sample',
    target: 'main',
    commands: { setup: '', build: '', test: 'npm test', testQuick: '', checks: {}, gateTimeout: '20m' } as any,
    launchedAt: 0,
    finishedAt: null,
    paused: false,
    policy: { approve: false, keepGoing: false },
    wantsReview: false,
    review: null,
    baseline: null,
    waivers: [],
    commandOverrides: {},
    notices: [],
    consultations: [],
    pullRequest: null,
    ...fields,
  };
}

export function makeSampleTask(id: string, fields: Partial<Task> = {}): Task {
  const { planId = 'plan', role = 'developer' } = fields;
  return {
    key: createTaskKey(planId, id),
    planId,
    id,
    order: 0,
    spec: { id, role, scope: `Write ${id}`, expectedArtifacts: ['diff'], verify: 'npm run check' },
    role,
    routing: { role, matched: [], reason: 'The plan names the role.' },
    readOnly: false,
    status: 'pending',
    reason: 'Waits for a slot.',
    reasonCode: 'wait.waiting',
    wait: { code: 'agent_slot' },
    since: 0,
    agent: null,
    model: null,
    files: null,
    dependsOn: [],
    after: [],
    attempts: [],
    retryStartIndex: 0,
    feedback: null,
    blocker: null,
    request: null,
    allowed: [],
    approval: null,
    waivers: [],
    duplicates: [],
    seen: null,
    workspace: null,
    takeover: null,
    mergedCommit: null,
    reverts: null,
    ...fields,
  };
}

export function makeSampleAttempt(fields: Partial<Attempt> = {}): Attempt {
  return {
    number: 1,
    agent: 'script',
    record: 'record-1',
    workspace: null,
    session: null,
    startedAt: 0,
    deadlineAt: 7_200_000,
    endedAt: null,
    tip: 'a'.repeat(40),
    parents: [],
    base: 'a'.repeat(40),
    candidate: null,
    conflicts: [],
    result: null,
    resultViolations: [],
    failure: null,
    usage: { tokens: null, usd: null },
    gates: [],
    outcome: null,
    ...fields,
  };
}

export const makeLaunchEvent = (plan: Plan, tasks: Task[]): NewEvent => ({
  type: 'plan.launched',
  code: 'plan.launched',
  topic: 'plan',
  message: `Launched ${plan.id}.`,
  plan,
  tasks,
});

export const makeAttemptStartEvent = (key: string, attempt = makeSampleAttempt()): NewEvent => ({
  type: 'attempt.started',
  code: 'attempt.started',
  topic: 'attempt',
  message: `Attempt ${attempt.number} started.`,
  key,
  to: 'in_progress',
  attempt,
});

export const makeTransitionEvent = (key: string, to: TaskStatus, message = `Now ${to}.`, fields = {}): NewEvent => ({
  type: 'task.moved',
  code: 'decision.unspecified',
  topic: 'decision',
  message,
  key,
  to,
  ...fields,
});

/** An attempt by an agent whose change is saved as a candidate. */
export function makeSavedAttempt(key: string): Attempt {
  const attempt = makeSampleAttempt();
  const change = { head: 'b'.repeat(40), hash: 'hash', paths: ['a.txt'] };
  return { ...attempt, candidate: createCandidate({ ...attempt, ...change, key, source: 'agent' }) };
}

export const makeLogEvent = (message: string, fields: Partial<NewEvent> = {}) =>
  ({ type: 'noted', code: 'plan.notice', topic: 'plan', message, ...fields }) as NewEvent;

/** A plan whose tasks are all pending. */
export const makePendingLaunchEvent = (...ids: string[]): NewEvent =>
  makeLaunchEvent(
    makeSamplePlan(),
    ids.map((id) => makeSampleTask(id)),
  );

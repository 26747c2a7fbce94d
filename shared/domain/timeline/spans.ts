import type { TraceEntry } from '../events.ts';
import type { GateResult, GateStatus } from '../gate.ts';
import type { Consultation, Plan } from '../plan.ts';
import type { TaskStatus } from '../task-status.ts';
import { formatAttemptAuthor, type Attempt, type Outcome, type Task, type TaskKey } from '../task.ts';
import type { Usage } from '../usage.ts';

/** The lane of what Jefe did for the plan as a whole. */
export const JEFE_LANE = 'Jefe';

export interface Span {
  kind: 'attempt' | 'gate' | 'wait' | 'consultation';
  role: string;
  key: TaskKey | null;
  attempt: number | null;
  /** A few words, such as "Attempt 2" or the gate's name. */
  label: string;
  /** A sentence: why it waited, what the gate found, which agent worked. */
  detail: string;
  start: number;
  end: number;
  /** Still running, so `end` is the present. */
  open: boolean;
  /** An attempt's outcome, a gate's verdict, or the state in which the task waited. */
  status: Outcome | GateStatus | TaskStatus | null;
  waitCode?: TraceEntry['waitCode'];
  /** Ids of the evidence: an agent's prompt, transcript and report; a gate's output. */
  record: string | null;
  log: string | null;
  usage: Usage | null;
}

const BARE = { attempt: null, open: false, status: null, record: null, log: null, usage: null };

/** `verifying` is drawn as a wait too, under the gates that ran in it: the rest is time spent waiting for a slot. */
const WAITS: Partial<Record<TaskStatus, string>> = {
  pending: 'Waiting',
  verifying: 'At the gates',
  verified: 'Waiting for review',
  approved: 'In the merge queue',
  blocked: 'Blocked',
};

const PURPOSES: Record<Consultation['purpose'], string> = {
  plan: 'Planning',
  critique: 'Critique',
  advice: 'Advice',
  acceptance: 'Acceptance',
  review: 'Review',
};

type SpanLocation = Pick<Span, 'role' | 'key' | 'attempt'>;

/** A cached pass took no time here: its duration is that of an earlier run. */
function listGateSpans(gates: readonly GateResult[], location: SpanLocation): Span[] {
  return gates.flatMap(({ name, summary, status, log = null, startedAt, durationMs = 0, isCached }) => {
    if (startedAt === undefined || isCached) return [];
    const times = { start: startedAt, end: startedAt + durationMs };
    return { ...BARE, ...location, ...times, kind: 'gate', label: name, detail: summary, status, log };
  });
}

function createAttemptSpan(
  attempt: Attempt,
  location: SpanLocation,
  transitions: readonly TraceEntry[],
  now: number,
): Span {
  const { number, startedAt, outcome, record, usage } = attempt;
  const agent = formatAttemptAuthor(attempt);
  // The agent's part ends with the task's next move, also when a crash left the attempt without an end of its own.
  const first = transitions.filter(({ type }) => type === 'attempt.started')[number - 1];
  const next = first && transitions.find(({ seq }) => seq > first.seq);
  const end = attempt.endedAt ?? next?.at ?? null;
  return {
    ...BARE,
    ...location,
    kind: 'attempt',
    label: `Attempt ${number}`,
    detail: attempt.failure ? `By ${agent}: ${attempt.failure}` : `By ${agent}`,
    start: startedAt,
    end: Math.max(startedAt, end ?? now),
    open: end === null,
    status: outcome,
    record,
    usage,
  };
}

/** A wait lasts until the task moves, or until it is given another reason. */
function listWaitSpans(plan: Plan, task: Task, entries: readonly TraceEntry[], now: number): Span[] {
  const spans: Span[] = [];
  let current: Pick<Span, 'start' | 'detail' | 'waitCode'> & { status: TaskStatus } = {
    status: 'pending',
    start: plan.launchedAt,
    detail: 'Not started yet.',
  };
  let attempt: number | null = null;
  function finish(end: number, open: boolean): void {
    const label = WAITS[current.status];
    if (!label || end <= current.start) return;
    spans.push({ ...BARE, ...current, kind: 'wait', role: task.role, key: task.key, attempt, label, end, open });
  }
  for (const { type, status, topic, at, message, waitCode } of entries) {
    if (status === null && topic !== 'wait') continue;
    finish(at, false);
    if (type === 'attempt.started') attempt = (attempt ?? 0) + 1;
    current = { status: status ?? current.status, start: at, detail: message, waitCode };
  }
  if (current.status === task.status) current.detail = task.reason;
  finish(now, true);
  return spans;
}

export function listTaskSpans(plan: Plan, task: Task, entries: readonly TraceEntry[], now: number): Span[] {
  const transitions = entries.filter(({ status }) => status !== null);
  const work = task.attempts.flatMap((attempt) => {
    const location = { role: task.role, key: task.key, attempt: attempt.number };
    return [createAttemptSpan(attempt, location, transitions, now), ...listGateSpans(attempt.gates, location)];
  });
  return [...listWaitSpans(plan, task, entries, now), ...work];
}

/** The target's own test run, and the consultations. */
export function listPlanSpans(plan: Plan, tasks: readonly Task[]): Span[] {
  const attemptsOf = new Map<TaskKey | null, Attempt[]>(tasks.map(({ key, attempts }) => [key, attempts]));
  const consultations = plan.consultations.map(
    ({ purpose, role, key, agent, record, startedAt, endedAt, usage }): Span => ({
      ...BARE,
      kind: 'consultation',
      role,
      key,
      attempt: attemptsOf.get(key)?.findLast((attempt) => attempt.startedAt <= startedAt)?.number ?? null,
      label: PURPOSES[purpose],
      detail: `By ${agent}`,
      start: startedAt,
      end: endedAt,
      record,
      usage,
    }),
  );
  return [...listGateSpans(plan.baseline ?? [], { role: JEFE_LANE, key: null, attempt: null }), ...consultations];
}

import { LIMITS } from '../util/limits.ts';
import { formatList } from '../util/text.ts';
import type { EventCode } from './event-codes.ts';
import { createBlockEvent, createTransitionEvent } from './event-factories.ts';
import type { NewEvent, TaskChange } from './events.ts';
import type { GateResult } from './gate.ts';
import type { TaskStatus } from './task-status.ts';
import { findCandidate, type Feedback, type Outcome, type Task } from './task.ts';

export type RetryAction = { next: 'retry' | 'advise' } | { next: 'block'; why: string };

/** Decides what follows a failed attempt, given the outcomes of the earlier attempts since the user's last decision. */
export function getNextRetryAction(
  earlier: readonly (Outcome | null)[],
  outcome: 'weak' | 'failed',
  isFinal = false,
): RetryAction {
  const countedOutcomes = [...earlier, outcome].filter((each) => each !== 'excused');
  const sameOutcomeCount = countedOutcomes.filter((each) => each === outcome).length;
  if (isFinal) return { next: 'block', why: 'A retry would not help.' };
  if (outcome === 'failed' && sameOutcomeCount > 1) return { next: 'block', why: 'The role has failed twice.' };
  if (outcome === 'weak' && sameOutcomeCount > 2)
    return { next: 'block', why: "A retry and oracle's advice did not fix it." };
  if (countedOutcomes.length >= LIMITS.attemptsWithoutUser) {
    return { next: 'block', why: `It has had ${LIMITS.attemptsWithoutUser} attempts.` };
  }
  return { next: outcome === 'weak' && sameOutcomeCount === 2 ? 'advise' : 'retry' };
}

export interface AttemptFailure {
  outcome: 'weak' | 'failed';
  code: EventCode;
  /** One or two sentences for the user. */
  reason: string;
  feedback: Feedback;
  /** No retry would help. */
  isFinal?: boolean;
  change?: TaskChange;
}

/** Returns `task` to its role, or blocks it, by the retry policy. */
export function createRetryEvent(
  task: Task,
  { outcome, code, reason, feedback, isFinal, change }: AttemptFailure,
): NewEvent {
  const createEvent = (to: TaskStatus, consequence: string, furtherChange: TaskChange = {}): NewEvent =>
    createTransitionEvent(task, to, code, `${reason} ${consequence}`, {
      attempt: { outcome },
      change: { ...change, feedback, approval: null, ...furtherChange },
    });
  if (findCandidate(task)?.source === 'manual') {
    const isInQueue = code === 'merge.conflict' || code === 'merge.gate_failed';
    const advice = isInQueue ? 'Take it over again to fix it on top of the merged changes' : 'Fix it and hand it back';
    return createEvent('blocked', `${advice}, or retry with an agent.`, { blocker: 'by_hand' });
  }
  if (task.reasonCode === 'decision.scope_extended' || task.reasonCode === 'decision.findings_waived') {
    const blocker = outcome === 'weak' ? 'weak_output' : 'role_failure';
    return createEvent('blocked', 'No agent was called. Retry to return it to one.', { blocker });
  }
  const earlierOutcomes = task.attempts.slice(task.retryStartIndex, -1).map((attempt) => attempt.outcome);
  const action = getNextRetryAction(earlierOutcomes, outcome, isFinal);
  if (action.next === 'block')
    return createEvent('blocked', action.why, { blocker: outcome === 'weak' ? 'weak_output' : 'role_failure' });
  if (action.next === 'retry') return createEvent('pending', `It is returned to ${task.role}.`);
  return createEvent('pending', `oracle advises, and ${task.role} tries a last time.`, {
    feedback: { ...feedback, needsAdvice: true },
  });
}

/** Blocks `task` for a failure of the target or the environment, which does not count as an attempt. */
export function createUncountedFailureEvent(
  task: Task,
  { name, summary, blame, cause }: GateResult,
  target: string,
): NewEvent {
  const environmentAdvice = cause
    ? `${cause.message} ${cause.fix} Then retry.`
    : 'Fix the environment or the command, then retry.';
  const advice =
    blame === 'target' ? `Fix ${target}, give ${name} a narrower command, or waive it.` : environmentAdvice;
  const reason = `${name} failed, and this task is not the cause. ${summary} ${advice}`;
  return createBlockEvent(task, blame === 'target' ? 'red_target' : 'environment', reason, { outcome: 'excused' });
}

/** Returns the change that makes `task` run after `others`. */
export function orderAfter(task: Task, others: readonly Task[]): TaskChange {
  return { after: [...new Set([...task.after, ...others.map(({ key }) => key)])] };
}

/**
 * Returns `task` to its role with conflict markers in `paths`. It then runs after those of `earlierTasks` that changed
 * one of the paths; if none did, the message names `baseName`.
 */
export function createConflictEvent(
  task: Task,
  paths: readonly string[],
  baseName: string,
  earlierTasks: readonly Task[] = [],
): NewEvent {
  const conflictingTasks = earlierTasks.filter((other) =>
    findCandidate(other)?.paths.some((path) => paths.includes(path)),
  );
  const reason = `Its change conflicts with ${formatList(conflictingTasks.map(({ id }) => id)) || baseName} in ${formatList(paths)}.`;
  const change = orderAfter(task, conflictingTasks);
  return createRetryEvent(task, {
    outcome: 'weak',
    code: 'merge.conflict',
    reason,
    feedback: { kind: 'conflict', text: reason },
    change,
  });
}

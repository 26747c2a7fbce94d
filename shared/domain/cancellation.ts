import type { EventCode } from './event-codes.ts';
import { createReverifyEvent, createTransitionEvent } from './event-factories.ts';
import type { NewEvent } from './events.ts';
import { getLastAttempt, type Task } from './task.ts';

export const RESTORED_MESSAGE = 'You restored it.';

/** Cancels `task`, and records the state that `createRestoreEvent` returns it to. */
export function createCancelEvent(task: Task, code: EventCode, message: string, isPlanWide = false): NewEvent {
  const { status, reason, reasonCode, blocker, request } = task;
  const cancellation = { status, reason, reasonCode, blocker, request, isPlanWide };
  return createTransitionEvent(task, 'cancelled', code, message, { change: { approval: null, cancellation } });
}

/** Returns whether `event` restores `task`. That is the only transition from a terminal status. */
export function isRestoreEvent(task: Task, event: NewEvent): boolean {
  return task.status === 'cancelled' && event.code === 'decision.restored';
}

/** Returns the tasks that were cancelled with their whole plan. */
export function listCancelledWithPlan(tasks: readonly Task[]): Task[] {
  return tasks.filter(({ status, cancellation }) => status === 'cancelled' && (cancellation?.isPlanWide ?? true));
}

/** Returns the status that the cancelled `task` is restored to. Its gate results may be outdated, so they never count. */
export function getRestoredStatus(task: Task): 'pending' | 'verifying' | 'blocked' {
  const hasPassed = getLastAttempt(task)?.outcome === 'passed' && !task.feedback;
  const status = task.cancellation?.status ?? (hasPassed ? 'verified' : 'pending');
  if (status === 'blocked') return 'blocked';
  return status === 'pending' || status === 'in_progress' ? 'pending' : 'verifying';
}

export function createRestoreEvent(task: Task): NewEvent {
  const status = getRestoredStatus(task);
  const change = { cancellation: null, releasedEdits: null };
  if (status === 'verifying')
    return createReverifyEvent(task, 'decision.restored', `${RESTORED_MESSAGE} Its gates run again.`, change);
  if (status === 'pending' || !task.cancellation)
    return createTransitionEvent(task, 'pending', 'decision.restored', RESTORED_MESSAGE, { change });
  const { reason, reasonCode, blocker, request } = task.cancellation;
  return createTransitionEvent(task, 'blocked', 'decision.restored', `${RESTORED_MESSAGE} ${reason}`, {
    change: { ...change, reason, reasonCode, blocker, request },
  });
}

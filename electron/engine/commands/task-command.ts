import { isActionAvailable, type TaskAction } from '#shared/domain/actions.ts';
import type { EventCode } from '#shared/domain/event-codes.ts';
import { createTaskEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { TaskChange } from '#shared/domain/events.ts';
import { isMerging } from '#shared/domain/state.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { getDisplayStatus, type Task, type TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { recoverAttempt } from '#electron/dispatcher/recovery.ts';
import type { Engine } from '../engine.ts';
import { activatePlan } from './plan-activation.ts';

const ACTION_VERBS: Record<TaskAction, string> = {
  approve: 'approve',
  withdraw: 'withdraw the approval of',
  reject: 'reject',
  revise: 'revise',
  retry: 'retry',
  reroute: 'change the role of',
  widen: 'widen the scope of',
  waive: 'waive a finding of',
  followUp: 'send a message to',
  undo: 'undo',
  cancel: 'cancel',
  restore: 'restore',
  openWorkspace: 'open a workspace for',
  takeOver: 'take over',
  handBack: 'hand back',
  answer: 'answer',
  resolveDuplicate: 'resolve as a duplicate',
};

/** Returns the next step for a user who tried `action` on `task`, which does not allow it. */
function getAdvice(task: Task, action: TaskAction): string {
  if (action === 'retry' && task.status === 'verified') return 'Revise it instead.';
  if (action === 'reject' && isActionAvailable(task, 'cancel')) return 'Cancel it instead.';
  if (isTerminalStatus(task.status) && action !== 'undo') return 'A task that has ended cannot be changed.';
  if (action === 'handBack') return `It has no manual takeover. Run "jefe take-over ${task.id}" first.`;
  if (action === 'restore') return 'Only a cancelled or dropped task can be restored.';
  if (action === 'followUp') return 'No agent is working on it. Revise it to send comments.';
  if (action === 'answer') return `It has no open request. ${task.reason}`;
  return action === 'undo' ? 'Only a merged task can be undone.' : task.reason;
}

export function createUnavailableError(task: Task, action: TaskAction): UserError {
  const message = `Cannot ${ACTION_VERBS[action]} task "${task.id}": it is ${getDisplayStatus(task).replace('_', ' ')}.`;
  return new UserError(`${message} ${getAdvice(task, action)}`, { code: 'action_unavailable' });
}

export function assertActionAvailable(task: Task, action: TaskAction): void {
  if (!isActionAvailable(task, action)) throw createUnavailableError(task, action);
}

export interface TaskCommand {
  /** Its availability is checked before and after the task's job is stopped. */
  action: TaskAction;
  /** The command requests more work, so the plan may start agents from then on. */
  activatesPlan?: boolean;
  apply(task: Task, signal: AbortSignal): void | Promise<void>;
}

/** Applies a user command to an idle task: first stops its agent or gates, and waits for a merge in progress. */
export async function runTaskCommand(
  engine: Engine,
  key: TaskKey,
  { action, activatesPlan: drives, apply }: TaskCommand,
): Promise<Task> {
  assertActionAvailable(engine.registry.getTask(key), action);
  if (drives) await engine.settings.requireTrust();
  engine.loop.startProcessing();
  return engine.jobs.replace(key, async (signal) => {
    await recoverAttempt(engine, key);
    while (isMerging(engine.registry.state, key))
      await engine.loop.waitUntil(() => !isMerging(engine.registry.state, key));
    const task = engine.registry.getTask(key);
    assertActionAvailable(task, action);
    if (drives) activatePlan(engine, task.planId);
    await apply(task, signal);
    return engine.registry.getTask(key);
  });
}

/** Sets `task` to `pending` and resets its retry counters. */
export function requeueTask(engine: Engine, task: Task, code: EventCode, reason: string, extra: TaskChange = {}): void {
  const feedback = task.feedback && { ...task.feedback, needsAdvice: false };
  const change = { feedback, approval: null, retryStartIndex: task.attempts.length, ...extra };
  engine.registry.appendEvents(
    task.status === 'pending'
      ? createTaskEvent(task, code, reason, { change })
      : createTransitionEvent(task, 'pending', code, reason, { change }),
  );
}

import type { Live } from './live.ts';
import { findHaltingTask, type Plan } from './plan.ts';
import type { Task } from './task.ts';

export type PlanStatus = 'running' | 'waiting' | 'paused' | 'interrupted' | 'halted' | 'finished';

/** What the repository's owner is doing with its plans. */
export type PlanActivity = Pick<Live, 'activePlanIds' | 'busyPlanIds'>;

/** Returns why `plan` may start no agent until the user resumes it, or null if it may. */
export function findStopReason(plan: Plan, isActive: boolean): 'plan_paused' | 'plan_inactive' | null {
  if (plan.paused) return 'plan_paused';
  return isActive ? null : 'plan_inactive';
}

/** An owner runs gates and merges for an inactive plan too. Without one, a blocked task's command also resumes it. */
function hasWorkToResume(tasks: readonly Task[], hasOwner: boolean): boolean {
  const hasPending = tasks.some(({ status }) => status === 'pending');
  if (hasOwner) return hasPending;
  const hasStarted = tasks.some(({ status }) => ['in_progress', 'verifying', 'approved'].includes(status));
  return hasStarted || (hasPending && !tasks.some(({ blocker }) => blocker));
}

/** An agent that waits for an answer keeps its plan busy, although nothing runs. */
function awaitsOnlyAnswers(tasks: readonly Task[]): boolean {
  const startedTasks = tasks.filter(({ status }) => ['in_progress', 'verifying', 'approved'].includes(status));
  return startedTasks.length > 0 && startedTasks.every(({ request }) => request !== null);
}

/** `activity` is null when the repository has no owner. */
export function getPlanStatus(plan: Plan, tasks: readonly Task[], activity: PlanActivity | null): PlanStatus {
  if (plan.finishedAt !== null) return 'finished';
  const stopReason = findStopReason(plan, activity?.activePlanIds.includes(plan.id) ?? false);
  if (stopReason === 'plan_paused') return 'paused';
  if (stopReason && hasWorkToResume(tasks, activity !== null)) return 'interrupted';
  if (findHaltingTask(plan, tasks)) return 'halted';
  return activity?.busyPlanIds.includes(plan.id) && !awaitsOnlyAnswers(tasks) ? 'running' : 'waiting';
}

/** Returns whether a plan with `status` continues only when the user resumes it. */
export function isPlanStopped(status: PlanStatus): boolean {
  return status === 'paused' || status === 'interrupted';
}

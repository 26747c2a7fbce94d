import { describeEvent, type EventCode } from './event-codes.ts';
import type { NewEvent, TaskChange } from './events.ts';
import type { GateResult } from './gate.ts';
import type { Plan } from './plan.ts';
import type { TaskStatus } from './task-status.ts';
import {
  getCandidate,
  type Approval,
  type Attempt,
  type BlockerKind,
  type Task,
  type TaskKey,
  type WaitReason,
} from './task.ts';

export interface TaskUpdate {
  change?: TaskChange;
  attempt?: Partial<Attempt>;
}

export function createTransitionEvent(
  task: Task,
  to: TaskStatus,
  code: EventCode,
  message: string,
  update: TaskUpdate = {},
): NewEvent {
  return { type: 'task.moved', key: task.key, to, ...describeEvent(code, message), ...update };
}

export function createTaskEvent(task: Task, code: EventCode, message: string, update: TaskUpdate = {}): NewEvent {
  return { type: 'task.changed', key: task.key, ...describeEvent(code, message), ...update };
}

export function createPlanEvent(plan: Plan, code: EventCode, message: string, change: Partial<Plan>): NewEvent {
  return { type: 'plan.changed', planId: plan.id, ...describeEvent(code, message), change };
}

/** Creates an event that changes no state and is only shown in the trace. */
export function createLogEvent(
  code: EventCode,
  message: string,
  subject: { planId?: string; key?: TaskKey } = {},
): NewEvent {
  return { type: 'noted', ...describeEvent(code, message), ...subject };
}

/** Sets `task.reason`. Returns no event if the task already has that reason. */
export function createReasonEvents(
  task: Task,
  code: EventCode,
  reason: string,
  wait: WaitReason | null = null,
): NewEvent[] {
  if (task.reason === reason) return [];
  return [createTaskEvent(task, code, reason, { change: { reason, reasonCode: code, wait } })];
}

export function createBlockEvent(
  task: Task,
  blocker: BlockerKind,
  reason: string,
  attempt?: Partial<Attempt>,
): NewEvent {
  return createTransitionEvent(task, 'blocked', 'wait.blocked', reason, { change: { blocker }, attempt });
}

export function createApprovalEvent(task: Task, approver: Pick<Approval, 'by' | 'byName'>, message: string): NewEvent {
  const approval = { ...approver, hash: getCandidate(task).hash, at: Date.now() };
  return createTransitionEvent(task, 'approved', 'decision.approved', message, { change: { approval } });
}

export function createGateResultEvent({ key }: Task, gate: GateResult): NewEvent {
  const message = `${gate.name} ${gate.status === 'not_checked' ? 'was not checked' : gate.status}: ${gate.summary}`;
  return { type: 'gate.evaluated', key, ...describeEvent('gate.evaluated', message), gate };
}

/** Runs the gates again on the task's candidate, without an agent. */
export function createReverifyEvent(task: Task, code: EventCode, reason: string, change?: TaskChange): NewEvent {
  return createTransitionEvent(task, 'verifying', code, reason, { attempt: { gates: [] }, change });
}

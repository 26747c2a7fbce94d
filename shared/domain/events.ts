import type { EventCode, EventDescription, Topic } from './event-codes.ts';
import type { GateResult } from './gate.ts';
import type { Consultation, Plan } from './plan.ts';
import type { TaskStatus } from './task-status.ts';
import type { Attempt, Task, TaskKey, WaitReason } from './task.ts';

/** Written down before the target moves, so that a restart can tell whether it did. */
export interface MergeOperation {
  target: string;
  from: string;
  to: string;
  commits: { key: TaskKey; commit: string }[];
}

/** A command that passed on a tree. */
export interface Pass {
  /** A hash of the tree, the command and its environment. */
  id: string;
  log: string;
  durationMs: number;
}

export interface AgentPause {
  /** When the agent may start again. */
  until: number;
  /** How many rate limits it has hit since it last answered. */
  consecutiveCount: number;
}

export type TaskChange = Partial<Omit<Task, 'key' | 'planId' | 'id' | 'status' | 'attempts'>>;

export type EventBody =
  | { type: 'plan.launched'; plan: Plan; tasks: Task[] }
  | { type: 'plan.changed'; planId: string; change: Partial<Plan> }
  | { type: 'plan.consulted'; planId: string; consultation: Consultation }
  /** The event's message becomes the task's reason. `attempt` changes the event's attempt in the same step. */
  | { type: 'task.moved'; key: TaskKey; to: TaskStatus; change?: TaskChange; attempt?: Partial<Attempt> }
  | { type: 'task.changed'; key: TaskKey; change?: TaskChange; attempt?: Partial<Attempt> }
  /** The assignment: the task moves to `in_progress`, or to `verifying` for work that no agent does. */
  | { type: 'attempt.started'; key: TaskKey; to: 'in_progress' | 'verifying'; attempt: Attempt }
  | { type: 'gate.evaluated'; key: TaskKey; gate: GateResult }
  | { type: 'pass.cached'; pass: Pass }
  | { type: 'merge.started'; merge: MergeOperation }
  | { type: 'merge.ended' }
  /** A null `pause` deletes the agent's entry. */
  | { type: 'agent.changed'; agent: string; pause: AgentPause | null }
  | { type: 'target.seen'; target: string; commit: string }
  | { type: 'noted' };

/** Every event explains itself in a sentence; the trace is the list of those sentences. */
export type NewEvent = EventBody & EventDescription & { planId?: string; key?: TaskKey };

export type JournalEvent = NewEvent & {
  seq: number;
  at: number;
  /** For an event about a task that has an attempt: the attempt that it is about. */
  attemptNumber?: number;
};

/** An event as the trace shows it. */
export interface TraceEntry {
  seq: number;
  at: number;
  type: EventBody['type'];
  code: EventCode;
  topic: Topic;
  message: string;
  planId: string | null;
  key: TaskKey | null;
  taskId: string | null;
  attemptNumber: number | null;
  role: string | null;
  /** The state that the task moved to. */
  status: TaskStatus | null;
  /** What the task waits for from this event on, if the event says so. */
  waitCode?: WaitReason['code'];
}

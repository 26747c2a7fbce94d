import type { Plan } from './plan.ts';
import type { Draft } from './planning.ts';
import type { Task, TaskKey } from './task.ts';
import type { Usage } from './usage.ts';

/** What a running agent is doing right now. It is not journalled. */
export interface Activity {
  action: string;
  usage: Usage;
  /** When the agent's last event arrived; a change means that its transcript has grown. */
  at: number;
}

/** A gate command that is running or waits for a slot. */
export interface GateRun {
  id: string;
  purpose: 'task' | 'target' | 'queue' | 'speculative';
  /** The tasks whose changes are being tested together. */
  keys: TaskKey[];
  /** The gate that runs now; null while the run waits for a slot. */
  gate: string | null;
  log: string | null;
  startedAt: number;
}

/** The owner's transient state. */
export interface Live {
  /** Approved tasks in the order that they will be merged. */
  queue: TaskKey[];
  runs: GateRun[];
  /** Plans whose tasks may start agents. After a restart none may, until the user resumes it. */
  activePlanIds: string[];
  /** Plans in which something can still happen without the user. */
  busyPlanIds: string[];
  pausedAgents: { agent: string; until: number }[];
  /** An error that stops all work, such as a full disk or unreadable settings. */
  fatalError: string | null;
}

/** The first update contains everything in view; later ones contain only what changed. */
export interface Update {
  first: boolean;
  /** The last journal event that this update reflects. */
  seq: number;
  plans: Plan[];
  /** At first, the tasks of unfinished and recent plans; `plans.tasks` gives those of the others. */
  tasks: Task[];
  /** Null ends an activity. */
  activity: Record<TaskKey, Activity | null>;
  live?: Live;
  drafts?: Draft[];
}

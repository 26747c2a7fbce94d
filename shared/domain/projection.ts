import type { Activity, Live, Update } from './live.ts';
import { getPlanStatus } from './plan-status.ts';
import type { Plan } from './plan.ts';
import type { Draft } from './planning.ts';
import { requiresUserAction, type Task, type TaskKey } from './task.ts';

/** One repository as a client has received it. A value that an update does not change keeps its identity. */
export interface Projection {
  loaded: boolean;
  /** Why the update stream failed; null while it is open. */
  error: string | null;
  seq: number;
  plans: ReadonlyMap<string, Plan>;
  tasks: ReadonlyMap<TaskKey, Task>;
  /** In plan order. An old, finished plan has no entry until its tasks are fetched. */
  planTasks: ReadonlyMap<string, readonly Task[]>;
  /** The tasks whose next step is the user's, in launch order. */
  waiting: readonly Task[];
  live: Live;
  drafts: readonly Draft[];
}

export const EMPTY_PROJECTION: Projection = {
  loaded: false,
  error: null,
  seq: 0,
  plans: new Map(),
  tasks: new Map(),
  planTasks: new Map(),
  waiting: [],
  live: { queue: [], runs: [], activePlanIds: [], busyPlanIds: [], pausedAgents: [], fatalError: null },
  drafts: [],
};

function mergeTasks(old: readonly Task[], changed: readonly Task[]): Task[] {
  const byKey = new Map([...old, ...changed].map((task) => [task.key, task]));
  return [...byKey.values()].sort((a, b) => a.order - b.order);
}

export function upsertTasks(projection: Projection, changed: readonly Task[]): Projection {
  if (changed.length === 0) return projection;
  const tasks = new Map(projection.tasks);
  const changedByPlan = new Map<string, Task[]>();
  for (const task of changed) {
    tasks.set(task.key, task);
    if (!changedByPlan.has(task.planId)) changedByPlan.set(task.planId, []);
    changedByPlan.get(task.planId)?.push(task);
  }
  const planTasks = new Map(projection.planTasks);
  for (const [planId, planChanges] of changedByPlan)
    planTasks.set(planId, mergeTasks(planTasks.get(planId) ?? [], planChanges));

  const latest = changed.filter((task) => tasks.get(task.key) === task);
  const affectsUser = latest.filter(
    (task) => requiresUserAction(task) || requiresUserAction(projection.tasks.get(task.key) ?? task),
  );
  const waiting = affectsUser.length
    ? mergeTasks(projection.waiting, affectsUser).filter(requiresUserAction)
    : projection.waiting;
  return { ...projection, tasks, planTasks, waiting };
}

export function applyUpdate(previous: Projection, update: Update): Projection {
  const base = update.first ? EMPTY_PROJECTION : previous;
  const plans = update.plans.map((plan) => [plan.id, plan] as const);
  // An entry with one task of an old plan would count as complete, so the other tasks would never be fetched.
  // A reopened plan comes with all of its tasks.
  const openPlanIds = new Set(update.plans.filter(({ finishedAt }) => finishedAt === null).map(({ id }) => id));
  const tasks = update.tasks.filter(
    ({ planId }) => base.planTasks.has(planId) || !base.plans.has(planId) || openPlanIds.has(planId),
  );
  return {
    ...upsertTasks(base, tasks),
    loaded: true,
    error: null,
    seq: update.seq,
    plans: plans.length ? new Map([...base.plans, ...plans]) : base.plans,
    live: update.live ?? base.live,
    drafts: update.drafts ?? base.drafts,
  };
}

/** Returns `previous` with the activities of `update`. They change many times a second, so `Projection` omits them. */
export function applyActivities(
  previous: ReadonlyMap<TaskKey, Activity> | undefined,
  update: Update,
): ReadonlyMap<TaskKey, Activity> {
  const activities = new Map(update.first ? [] : previous);
  for (const [key, activity] of Object.entries(update.activity)) {
    if (activity) activities.set(key, activity);
    else activities.delete(key);
  }
  return activities;
}

/** Returns whether `update` changes only agent activity, as most updates of a busy plan do. */
export function isOnlyActivity(previous: Projection, update: Update): boolean {
  const { first, seq, plans, tasks, live, drafts } = update;
  return !first && seq === previous.seq && plans.length + tasks.length === 0 && !live && !drafts;
}

/** Returns the plans that Jefe stopped in, and that continue only when the user resumes them. */
export function listInterruptedPlans({ plans, planTasks, live }: Projection): Plan[] {
  return [...plans.values()].filter(
    (plan) => getPlanStatus(plan, planTasks.get(plan.id) ?? [], live) === 'interrupted',
  );
}

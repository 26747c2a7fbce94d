import type { JournalEvent } from '#shared/domain/events.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { State } from '#shared/domain/state.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';

export interface OpenIndex {
  /** Returns the tasks whose status is not terminal, in order. */
  listOpenTasks(): Task[];
  /** Returns the plans that are not finished, in order. */
  listOpenPlans(): Plan[];
  /** Returns the tasks that have a workspace which the user opened. */
  listPinnedTasks(): Task[];
}

/** Indexes what is open in `state`, so that a reconcile pass costs nothing for a long history. */
export function createOpenIndex(state: State): OpenIndex & { updateIndex(events: JournalEvent[]): void } {
  const openTaskKeys = new Set<TaskKey>();
  const pinnedTaskKeys = new Set<TaskKey>();
  const openPlanIds = new Set<string>();
  const setMembership = (ids: Set<string>, id: string, isMember: boolean): unknown =>
    isMember ? ids.add(id) : ids.delete(id);
  const indexPlan = (plan?: Plan): unknown => plan && setMembership(openPlanIds, plan.id, plan.finishedAt === null);
  const indexTask = (task?: Task): void => {
    if (!task) return;
    setMembership(openTaskKeys, task.key, !isTerminalStatus(task.status));
    setMembership(pinnedTaskKeys, task.key, task.workspace !== null);
  };

  const rebuildIndex = (): void => {
    openTaskKeys.clear();
    openPlanIds.clear();
    state.plans.forEach(indexPlan);
    [...state.tasks.values()].sort((a, b) => a.order - b.order).forEach(indexTask);
  };

  rebuildIndex();
  return {
    listOpenTasks: () => [...openTaskKeys].map((key) => state.tasks.get(key) as Task),
    listPinnedTasks: () => [...pinnedTaskKeys].map((key) => state.tasks.get(key) as Task),
    listOpenPlans: () => [...openPlanIds].map((id) => state.plans.get(id) as Plan),
    updateIndex(events) {
      // The sets iterate in insertion order, which would put a restored task after the tasks that depend on it.
      if (events.some(({ code }) => code === 'decision.restored')) return rebuildIndex();
      for (const event of events) {
        indexPlan(state.plans.get(event.planId ?? ''));
        indexTask(state.tasks.get(event.key ?? ''));
        if (event.type === 'plan.launched') event.tasks.forEach(indexTask);
      }
    },
  };
}

import { useEffect } from 'react';
import type { Activity, Live } from '#shared/domain/live.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { getPlanId, type Task, type TaskKey } from '#shared/domain/task.ts';
import { useShallow } from 'zustand/shallow';
import { api } from '../api/client.ts';
import { runAction } from '../api/use-action.ts';
import { upsertTasks, type Projection } from '#shared/domain/projection.ts';
import { changeProjection, getProjection, getRepoName, useActivities, useStore } from './store.ts';

const NO_TASKS: readonly Task[] = [];

/** Renders again only when the selection changes; a new array or object is compared one level deep. */
export function useRepo<Selected>(repo: string, select: (projection: Projection) => Selected): Selected {
  return useStore(useShallow((store) => select(getProjection(repo, store))));
}

/** The latest first. */
export function usePlans(repo: string): Plan[] {
  return useRepo(repo, ({ plans }) => [...plans.values()].sort((a, b) => b.launchedAt - a.launchedAt));
}

export function usePlan(repo: string, planId: string | undefined): Plan | undefined {
  return useRepo(repo, ({ plans }) => (planId === undefined ? undefined : plans.get(planId)));
}

/** In plan order. Those of an old plan are fetched, and the list is empty until they come. */
export function usePlanTasks(repo: string, planId: string | undefined): readonly Task[] {
  const tasks = useStore((store) => getProjection(repo, store).planTasks.get(planId ?? ''));
  const missing = usePlan(repo, planId) !== undefined && !tasks;
  useEffect(() => {
    if (!missing || planId === undefined) return;
    void runAction(async () => {
      const fetched = await api.plans.tasks({ repo, planId });
      changeProjection(repo, (projection) =>
        upsertTasks(
          projection,
          fetched.filter(({ key }) => !projection.tasks.has(key)),
        ),
      );
    });
  }, [repo, planId, missing]);
  return tasks ?? NO_TASKS;
}

export function useTask(repo: string, key: TaskKey): Task | undefined {
  const task = useRepo(repo, ({ tasks }) => tasks.get(key));
  usePlanTasks(repo, task ? undefined : getPlanId(key));
  return task;
}

export function useLive(repo: string): Live {
  return useRepo(repo, ({ live }) => live);
}

/** Changes many times a second: call it in the smallest component that shows it. */
export function useActivity(repo: string, key: TaskKey): Activity | undefined {
  return useActivityPart(repo, key, (activity) => activity);
}

/** Renders again only when that part changes. */
export function useActivityPart<Part>(
  repo: string,
  key: TaskKey,
  select: (activity: Activity) => Part,
): Part | undefined {
  return useActivities(
    useShallow((activities) => {
      const activity = activities[repo]?.get(key);
      return activity && select(activity);
    }),
  );
}

export function useRepoName(repo: string): string {
  return useStore((store) => getRepoName(repo, store));
}

import { create } from 'zustand';
import type { RepoSummary } from '#shared/api/repos.ts';
import type { Activity, Update } from '#shared/domain/live.ts';
import {
  applyActivities,
  applyUpdate,
  EMPTY_PROJECTION,
  isOnlyActivity,
  type Projection,
} from '#shared/domain/projection.ts';
import type { TaskKey } from '#shared/domain/task.ts';

export interface Store {
  /** Null until the list has come. */
  repositories: RepoSummary[] | null;
  /** Why the list did not come. */
  error: string | null;
  projections: Record<string, Projection>;
}

export const useStore = create<Store>(() => ({ repositories: null, error: null, projections: {} }));

/** Kept apart because it changes many times a second, and only a running task's card subscribes to it. */
export const useActivities = create<Record<string, ReadonlyMap<TaskKey, Activity>>>(() => ({}));

export function getProjection(repo: string, store: Store = useStore.getState()): Projection {
  return store.projections[repo] ?? EMPTY_PROJECTION;
}

export function getRepoName(repo: string, store: Store = useStore.getState()): string {
  return store.repositories?.find((summary) => summary.repo === repo)?.name ?? repo;
}

export function changeProjection(repo: string, change: (projection: Projection) => Projection): void {
  useStore.setState((store) => ({ projections: { ...store.projections, [repo]: change(getProjection(repo, store)) } }));
}

export function receiveUpdate(repo: string, update: Update): void {
  if (!isOnlyActivity(getProjection(repo), update)) changeProjection(repo, (old) => applyUpdate(old, update));
  useActivities.setState((activities) => ({ [repo]: applyActivities(activities[repo], update) }));
}

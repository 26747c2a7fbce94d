import type { Activity, Update } from '#shared/domain/live.ts';
import { applyActivities, applyUpdate, EMPTY_PROJECTION, type Projection } from '#shared/domain/projection.ts';
import type { TaskKey } from '#shared/domain/task.ts';
import type { Session } from './session.ts';

/** The repository's state after the updates received so far. Each update replaces both fields. */
export interface Watched {
  projection: Projection;
  activity: ReadonlyMap<TaskKey, Activity>;
}

/**
 * Subscribes to updates. Resolves after the first one, so that the owner registers an interactive client before work
 * starts.
 */
export async function watchRepository(
  { api, repo }: Session,
  { attended, signal }: { attended: boolean; signal: AbortSignal },
  onUpdate: (update: Update) => void,
): Promise<Watched> {
  const watched: Watched = { projection: EMPTY_PROJECTION, activity: new Map() };
  const updates = await api.watch({ repo, attended }, { signal });

  async function read(onRead: (watched: Watched) => void): Promise<void> {
    for await (const update of updates) {
      if (signal.aborted) return;
      watched.projection = applyUpdate(watched.projection, update);
      watched.activity = applyActivities(watched.activity, update);
      onUpdate(update);
      onRead(watched);
    }
  }

  // A later error only stops the display: the command's own API call reports the failure.
  return new Promise((resolve, reject) => void read(resolve).catch(reject));
}

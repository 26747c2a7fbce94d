import type { Task, TaskKey } from '../task.ts';
import type { Span } from './spans.ts';

/** A task's work up to the time `end`. */
interface Step {
  key: TaskKey;
  end: number;
}

/**
 * Starts at the task whose work ended last, and goes back through whichever ended last of the tasks before it and the
 * tasks whose agent slot it waited for. Other waits are not work, or the path would only tell which task a person
 * reviewed last.
 */
export function findCriticalPath(tasks: readonly Task[], spansByKey: ReadonlyMap<TaskKey | null, Span[]>): TaskKey[] {
  const tasksByKey = new Map(tasks.map((task) => [task.key, task]));
  const listSpans = (key: TaskKey): Span[] => spansByKey.get(key) ?? [];
  const slotReleases = tasks
    .flatMap(({ key }) =>
      listSpans(key).flatMap(({ kind, end }) => (kind === 'attempt' || kind === 'consultation' ? { key, end } : [])),
    )
    .sort((a, b) => a.end - b.end);

  function listFinalSteps(keys: readonly TaskKey[]): Step[] {
    return keys.flatMap((key) => {
      const ends = listSpans(key).flatMap(({ kind, end }) => (kind === 'wait' ? [] : end));
      return ends.length > 0 ? { key, end: Math.max(...ends) } : [];
    });
  }

  function listPreviousSteps({ key, end }: Step): Step[] {
    const { dependsOn = [], after = [] } = tasksByKey.get(key) ?? {};
    const slotWaits = listSpans(key).filter((span) => span.waitCode === 'agent_slot' && span.end <= end);
    const releases = slotWaits.flatMap(
      (wait) =>
        slotReleases.findLast(
          (release) => release.end <= wait.end && release.end >= wait.start && release.key !== key,
        ) ?? [],
    );
    return [...listFinalSteps([...dependsOn, ...after]), ...releases];
  }

  // A task that is retried can be visited once for each attempt, and is listed at its last.
  const path = new Set<TaskKey>();
  const visitedSteps = new Set<string>();
  const getStepId = ({ key, end }: Step): string => `${end} ${key}`;
  for (let steps = listFinalSteps([...tasksByKey.keys()]); ;) {
    const last = steps.sort((a, b) => b.end - a.end).find((step) => !visitedSteps.has(getStepId(step)));
    if (!last) return [...path].reverse();
    path.add(last.key);
    visitedSteps.add(getStepId(last));
    steps = listPreviousSteps(last);
  }
}

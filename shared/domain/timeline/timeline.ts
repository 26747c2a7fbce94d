import type { TraceEntry } from '../events.ts';
import { getPlanCost, type Plan } from '../plan.ts';
import type { Task, TaskKey } from '../task.ts';
import type { Cost } from '../usage.ts';
import { findCriticalPath } from './critical-path.ts';
import { listPlanSpans, listTaskSpans, JEFE_LANE, type Span } from './spans.ts';

export { type Span };

/** A decision, at an instant. */
export interface TimelineMarker extends TraceEntry {
  /** The attempt that was the task's latest at that time. */
  attempt: number | null;
}

/** One task's spans and markers, oldest first; with no key, those of the plan as a whole. */
export interface Row {
  key: TaskKey | null;
  label: string;
  /** The task is on the critical path. */
  critical: boolean;
  spans: Span[];
  markers: TimelineMarker[];
}

export interface Lane {
  role: string;
  rows: Row[];
}

export interface Timeline {
  start: number;
  end: number;
  /** Jefe's own lane, then the roles in plan order. */
  lanes: Lane[];
  /** The chain of tasks, first to last, that decided when the plan's work ended. */
  criticalPath: TaskKey[];
  cost: Cost;
}

function groupBy<Item, Key>(items: readonly Item[], getKey: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

function listMarkers(entries: readonly TraceEntry[] = [], task?: Task): TimelineMarker[] {
  return entries
    .filter(({ topic }) => topic === 'decision' || topic === 'merge' || topic === 'plan')
    .map((entry) => ({
      ...entry,
      attempt: task?.attempts.findLast(({ startedAt }) => startedAt <= entry.at)?.number ?? null,
    }));
}

/** `entries` is the plan's trace, oldest first. What is still running ends at `now`. */
export function buildTimeline(
  plan: Plan,
  tasks: readonly Task[],
  entries: readonly TraceEntry[],
  now: number,
): Timeline {
  const entriesOf = groupBy(entries, ({ key }) => key);
  const spans = [
    ...listPlanSpans(plan, tasks),
    ...tasks.flatMap((task) => listTaskSpans(plan, task, entriesOf.get(task.key) ?? [], now)),
  ].sort((a, b) => a.start - b.start);
  const path = findCriticalPath(
    tasks,
    groupBy(spans, ({ key }) => key),
  );
  const critical = new Set<TaskKey | null>(path);
  const taskOf = new Map<TaskKey | null, Task>(tasks.map((task) => [task.key, task]));
  const spansOf = groupBy(spans, ({ role }) => role);
  const tasksOf = groupBy(tasks, ({ role }) => role);

  function laneOf(role: string): Lane {
    const byKey = groupBy(spansOf.get(role) ?? [], ({ key }) => key);
    const own = new Set(role === JEFE_LANE ? [null] : tasksOf.get(role)?.map(({ key }) => key));
    const rows = [...new Set([...own, ...byKey.keys()])].map((key) => ({
      key,
      label: taskOf.get(key)?.id ?? plan.id,
      critical: own.has(key) && critical.has(key),
      spans: byKey.get(key) ?? [],
      markers: own.has(key) ? listMarkers(entriesOf.get(key), taskOf.get(key)) : [],
    }));
    return { role, rows };
  }

  const start = Math.min(plan.launchedAt, spans[0]?.start ?? Infinity);
  return {
    start,
    end: spans.reduce((end, span) => Math.max(end, span.end), Math.max(start, entries.at(-1)?.at ?? 0)),
    lanes: [...new Set([JEFE_LANE, ...tasksOf.keys(), ...spansOf.keys()])].map(laneOf),
    criticalPath: path,
    cost: getPlanCost(plan, tasks),
  };
}

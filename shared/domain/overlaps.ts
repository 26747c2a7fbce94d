import { findOverlappingGlobs } from '../util/glob-overlap.ts';
import type { PlanCheck } from './planning.ts';
import type { Task, TaskKey } from './task.ts';

/** Where every task overlaps every other, listing all the pairs would help nobody. */
const MAX_LISTED_OVERLAPS_PER_TASK = 10;

export interface OverlapNode {
  id: string;
  /** The ids of the earlier nodes that it already waits for. */
  predecessors: readonly string[];
  /** Empty for a task that is read-only or unbounded. */
  files: readonly string[];
}

type Overlap = PlanCheck['overlaps'][number];

/**
 * For each node from `startIndex`, finds the earlier ones that may change the same path and that it does not already wait
 * for. With `addsEdges`, each overlap orders its two nodes, so a long run of overlapping tasks gives a chain.
 * It yields wherever it can be interrupted.
 */
export function* findOverlaps(
  nodes: readonly OverlapNode[],
  { startIndex = 0, addsEdges = false } = {},
): Generator<void, Overlap[], void> {
  const overlaps: Overlap[] = [];
  const edges = nodes.map(({ predecessors }) => [...predecessors]);
  for (const [index, node] of nodes.entries()) {
    if (index < startIndex || node.files.length === 0) continue;
    const awaitedIds = new Set(node.predecessors);
    const nodeOverlaps: Overlap[] = [];
    // Predecessors come earlier, so one pass backwards reaches the indirect ones too.
    for (let earlierIndex = index - 1; earlierIndex >= 0; earlierIndex--) {
      const earlier = nodes[earlierIndex] as OverlapNode;
      const files = awaitedIds.has(earlier.id) ? null : findOverlappingGlobs(earlier.files, node.files);
      if (files) nodeOverlaps.unshift({ first: earlier.id, second: node.id, files });
      if (awaitedIds.has(earlier.id) || (files && addsEdges))
        for (const id of edges[earlierIndex] ?? []) awaitedIds.add(id);
      if (!addsEdges && nodeOverlaps.length === MAX_LISTED_OVERLAPS_PER_TASK) break;
      if (earlier.files.length * node.files.length > 16) yield;
    }
    if (addsEdges) edges[index]?.push(...nodeOverlaps.map(({ first }) => first));
    overlaps.push(...nodeOverlaps);
    yield;
  }
  return overlaps;
}

/** Sets `after` on each of `addedTasks` to the earlier tasks, open or added, whose `files` overlap its own. */
export function* orderOverlaps(openTasks: readonly Task[], addedTasks: readonly Task[]): Generator<void, Task[], void> {
  const nodes = [...openTasks, ...addedTasks].map(({ key, dependsOn, after, files, readOnly }) => ({
    id: key,
    predecessors: [...dependsOn, ...after],
    files: readOnly ? [] : (files ?? []),
  }));
  const afterByKey = new Map(addedTasks.map(({ key }): [TaskKey, TaskKey[]] => [key, []]));
  const overlaps = yield* findOverlaps(nodes, { startIndex: openTasks.length, addsEdges: true });
  for (const { first, second } of overlaps) afterByKey.get(second)?.push(first);
  return addedTasks.map((task) => ({ ...task, after: afterByKey.get(task.key) ?? [] }));
}

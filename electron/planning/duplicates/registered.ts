import type { DuplicateMatch } from '#shared/domain/planning.ts';
import type { State } from '#shared/domain/state.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import type { Task } from '#shared/domain/task.ts';
import type { InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import { Corpus, createEntry, type Entry, type ComparableTask } from './corpus.ts';
import { findDuplicates } from './find.ts';

const RECENTLY_MERGED_MS = 14 * 24 * 3_600_000;
const MAX_SIMILAR_COUNT = 5;
const TASKS_PER_YIELD = 4_096;

interface Registered extends ComparableTask {
  planId: string;
  taskId: string;
}

/** The registry's tasks, cached between checks and updated by each. */
interface Index {
  corpus: Corpus<Registered>;
  /** By each task's position in the registry, which only ever adds tasks. */
  entries: (Entry<Registered> | null)[];
  /** The registry's last event, and the minute, at which it was brought up to date. */
  asOf: string;
}

const indexes = new WeakMap<State, Index>();

function canBeDuplicated(task: Task, now: number): boolean {
  if (task.reverts !== null) return false;
  return !isTerminalStatus(task.status) || (task.status === 'merged' && now - task.since < RECENTLY_MERGED_MS);
}

/** Returns whether the task had to be added, which is the slow case. */
function syncEntry({ corpus, entries }: Index, position: number, task: Task, now: number): boolean {
  const entry = (entries[position] ??= null);
  if (!canBeDuplicated(task, now)) {
    if (entry) corpus.remove(entry);
    entries[position] = null;
  } else if (entry) {
    entry.item.files = task.files;
  } else {
    const { planId, id, spec, order, files, readOnly } = task;
    corpus.add(
      (entries[position] = createEntry({ planId, taskId: id, description: spec.scope, order, files, readOnly })),
    );
    return true;
  }
  return false;
}

function* updateCorpus(state: State, now: number): InterruptibleWork<Corpus<Registered>> {
  const index: Index = indexes.get(state) ?? { corpus: new Corpus(), entries: [], asOf: '' };
  indexes.set(state, index);
  const asOf = `${state.seq} ${Math.floor(now / 60_000)}`;
  if (index.asOf === asOf) return index.corpus;
  let position = 0;
  for (const task of state.tasks.values()) {
    if (syncEntry(index, position++, task, now) || position % TASKS_PER_YIELD === 0) yield;
  }
  index.asOf = asOf;
  return index.corpus;
}

/** For each task of a plan: what it duplicates among the plan's earlier tasks, and among those of other plans. */
export function* findPlanDuplicates(
  state: State,
  planId: string,
  tasks: readonly Omit<Registered, 'planId' | 'order'>[],
  now: number,
): InterruptibleWork<DuplicateMatch[][]> {
  const own = new Corpus<Registered>();
  const ownItems = new Set<Registered>();
  const stored = state.tasks.size;
  const search = {
    corpora: [yield* updateCorpus(state, now), own],
    // A plan that is run again does not repeat its stored copy.
    accepts: (item: Registered): boolean => item.planId !== planId || ownItems.has(item),
  };
  const matches: DuplicateMatch[][] = [];
  for (const [position, task] of tasks.entries()) {
    const entry = createEntry<Registered>({ ...task, planId, order: stored + position });
    const found = task.description.trim() ? yield* findDuplicates(entry, search, MAX_SIMILAR_COUNT) : [];
    matches.push(
      found.map(({ item, level, ratio }) => ({
        planId: item.planId,
        taskId: item.taskId,
        description: item.description,
        level,
        ratio,
      })),
    );
    own.add(entry);
    ownItems.add(entry.item);
  }
  return matches;
}

import type { Candidate, ParentChange } from './candidate.ts';
import { isDiscarded, isWithdrawn, type Tasks } from './task-graph.ts';
import type { Task } from './task.ts';

/** A change that other work was made on top of, and that will not be merged in that form. */
export interface WithdrawnChange {
  id: string;
  cause: 'rejected' | 'cancelled' | 'changed';
  candidate: Candidate;
}

export function listWithdrawnChanges(tasks: Tasks, parents: readonly ParentChange[]): WithdrawnChange[] {
  const distinctParents = new Map(parents.map((parent) => [`${parent.key}@${parent.hash}`, parent]));
  return [...distinctParents.values()].flatMap(({ key, hash }) => {
    const task = tasks.get(key);
    const candidate = task?.attempts.findLast((attempt) => attempt.candidate?.hash === hash)?.candidate;
    if (!task || !candidate || !isWithdrawn(task, hash)) return [];
    const cause = isDiscarded(task) ? (task.status as 'rejected' | 'cancelled') : 'changed';
    return [{ id: task.id, cause, candidate }];
  });
}

/** Returns the rejected and cancelled changes among `parents`. */
export function listDiscardedChanges(tasks: Tasks, parents: readonly ParentChange[]): WithdrawnChange[] {
  return listWithdrawnChanges(tasks, parents).filter(({ cause }) => cause !== 'changed');
}

/** Returns every change that an attempt of `task` was ever made on top of. */
export function listEarlierParents({ attempts }: Task): ParentChange[] {
  return attempts.flatMap(({ parents, candidate }) => [...parents, ...(candidate?.parents ?? [])]);
}

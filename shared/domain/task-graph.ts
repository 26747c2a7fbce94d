import type { ParentChange } from './candidate.ts';
import { isTerminalStatus } from './task-status.ts';
import { findCandidate, getLastAttempt, type Task, type TaskKey } from './task.ts';

// Every edge, of `dependsOn`, `after` or a candidate's parent, points to a task of lower `order`. So sorting by `order`
// is dependency order and then plan order, and there are no cycles.

export type Tasks = ReadonlyMap<TaskKey, Task>;

/** A replay may have given the candidate other parents than its attempt started from. */
const listParents = (task: Task): ParentChange[] => (findCandidate(task) ?? getLastAttempt(task))?.parents ?? [];

const compareOrder = (a: Task, b: Task): number => a.order - b.order;

export const isDiscarded = ({ status }: Task): boolean => status === 'rejected' || status === 'cancelled';

export const isAccepted = ({ status }: Task): boolean => status === 'verified' || status === 'approved';

/** The tasks reached from `keys` by following `edges`, in order. */
function listReachableTasks(tasks: Tasks, keys: readonly TaskKey[], edges: (task: Task) => readonly TaskKey[]): Task[] {
  const seen = new Set(keys);
  const reached: Task[] = [];
  for (const key of seen) {
    const task = tasks.get(key);
    if (!task) continue;
    reached.push(task);
    for (const next of edges(task)) seen.add(next);
  }
  return reached.sort(compareOrder);
}

/** All that the task needs, directly or not. What a merged task needed is in the target already. */
export function listRequiredTasks(tasks: Tasks, task: Task): Task[] {
  return listReachableTasks(tasks, task.dependsOn, (each) => (each.status === 'merged' ? [] : each.dependsOn));
}

/** The open tasks that come directly before this one, skipping those that ended or cannot continue. */
export function listPredecessors(tasks: Tasks, task: Task, isStuck: (task: Task) => boolean): Task[] {
  const isSkipped = (each: Task): boolean => isTerminalStatus(each.status) || isStuck(each);
  const edges = (each: Task): TaskKey[] => [...each.dependsOn, ...each.after];
  return listReachableTasks(tasks, edges(task), (each) => (isSkipped(each) ? edges(each) : [])).filter(
    (each) => !isSkipped(each),
  );
}

/** Returns the parents of the task's last attempt that are not yet merged. */
export function listOpenParents(tasks: Tasks, task: Task): Task[] {
  const all = listParents(task).flatMap(({ key }) => tasks.get(key) ?? []);
  return all.filter(({ status }) => !isTerminalStatus(status));
}

/** Whether the change `hash` of `task` was discarded, or the task has since been verified with another change. */
export function isWithdrawn(task: Task, hash: string): boolean {
  const isFinal = isAccepted(task) || task.status === 'merged';
  return isDiscarded(task) || (isFinal && findCandidate(task)?.hash !== hash);
}

/** Returns a parent whose change was withdrawn. */
export function findChangedParent(tasks: Tasks, task: Task): Task | undefined {
  for (const { key, hash } of listParents(task)) {
    const parent = tasks.get(key);
    if (parent && isWithdrawn(parent, hash)) return parent;
  }
  return undefined;
}

/** Returns a task that was in a shared run which `task` passed, and that the user has since discarded or revised. */
export function findChangedRunMember(tasks: Tasks, task: Task): Task | undefined {
  for (const { sharedWith = [], sharedAt = 0 } of getLastAttempt(task)?.gates ?? []) {
    for (const key of sharedWith) {
      const member = tasks.get(key);
      if (member && (isDiscarded(member) || (member.revisedAt ?? 0) > sharedAt)) return member;
    }
  }
  return undefined;
}

/** Returns a rejected or cancelled task that `task` needs, directly or not. */
export function findDiscardedDependency(tasks: Tasks, task: Task): Task | undefined {
  return listRequiredTasks(tasks, task).find(isDiscarded);
}

/** Whether other work may be put on top of this task's change. */
export function isValidBase(tasks: Tasks, task: Task): boolean {
  return isAccepted(task) && !findChangedParent(tasks, task) && listOpenParents(tasks, task).every(isAccepted);
}

/** Returns these tasks and all their open ancestors, in order. */
export function listWithParents(tasks: Tasks, top: readonly Task[]): Task[] {
  const keys = top.map(({ key }) => key);
  return listReachableTasks(tasks, keys, (each) => listOpenParents(tasks, each).map(({ key }) => key));
}

/** The changes that a new attempt of the task starts from, in order. */
export function listBaseTasks(tasks: Tasks, task: Task): Task[] {
  return listWithParents(
    tasks,
    listPredecessors(tasks, task, (each) => !isValidBase(tasks, each)),
  );
}

/** Returns the open tasks that are blocked if `task` is rejected or cancelled, in order. */
export function listOpenDependents(tasks: Tasks, task: Task): Task[] {
  const affectedKeys = new Set([task.key]);
  const dependents: Task[] = [];
  for (const other of [...tasks.values()].filter(({ order }) => order > task.order).sort(compareOrder)) {
    const isOpen = !isTerminalStatus(other.status);
    // An accepted report passes its dependencies on; a merged or discarded task does not.
    if (!(isOpen || other.status === 'done') || !other.dependsOn.some((key) => affectedKeys.has(key))) continue;
    affectedKeys.add(other.key);
    if (isOpen) dependents.push(other);
  }
  return dependents;
}

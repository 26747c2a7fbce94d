import { AUTO_ROLE } from '#shared/contracts/plan.ts';
import { listRawTasks } from '#shared/contracts/validate.ts';
import { mergeFields, type Fields } from '#renderer/lib/fields.ts';

// A draft may break any rule of the contract, so these take plans as they were written and keep unknown fields.

export const toText = (value: unknown): string => (typeof value === 'string' ? value : '');

export const toTextList = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

export function createEmptyPlan(planId: string, goal: string): Fields {
  return addTask({ schemaVersion: '1.0.0', planId, goal });
}

export function changeTask(plan: Fields, index: number, change: Fields): Fields {
  return { ...plan, tasks: listRawTasks(plan).map((task, at) => (at === index ? mergeFields(task, change) : task)) };
}

export function addTask(plan: Fields): Fields {
  const tasks = listRawTasks(plan);
  const taken = new Set(tasks.map(({ id }) => id));
  let number = tasks.length + 1;
  while (taken.has(`task-${number}`)) number++;
  return {
    ...plan,
    tasks: [...tasks, { id: `task-${number}`, role: AUTO_ROLE, scope: '', expectedArtifacts: ['diff'] }],
  };
}

function setDependencies(task: Fields, ids: readonly string[]): Fields {
  return mergeFields(task, { dependsOn: ids.length > 0 ? [...new Set(ids)] : undefined });
}

/** Points the dependents of one task at other ids. An id that two tasks share still names the other one. */
function redirectDependents(tasks: readonly Fields[], index: number, to: readonly string[]): Fields[] {
  const id = tasks[index]?.id;
  if (isTaskIdTaken(tasks, index, id)) return [...tasks];
  return tasks.map((task) => {
    const ids = toTextList(task.dependsOn);
    if (!ids.some((other) => other === id)) return task;
    const redirected = ids.flatMap((other) => (other === id ? to.filter((next) => next !== task.id) : other));
    return setDependencies(task, redirected);
  });
}

export function isTaskIdTaken(tasks: readonly Fields[], index: number, id: unknown): boolean {
  return tasks.some((task, at) => at !== index && task.id === id);
}

/** Returns `plan` unchanged if another task has `id`, since `dependsOn` could no longer distinguish the two. */
export function renameTask(plan: Fields, index: number, id: string): Fields {
  if (isTaskIdTaken(listRawTasks(plan), index, id)) return plan;
  return changeTask({ ...plan, tasks: redirectDependents(listRawTasks(plan), index, [id]) }, index, { id });
}

/** Removes the task at `index`. Its dependents inherit its dependencies, and depend on `replacementId` if given. */
export function removeTask(plan: Fields, index: number, replacementId?: string): Fields {
  const tasks = listRawTasks(plan);
  const inherited = [...toTextList(tasks[index]?.dependsOn), ...(replacementId === undefined ? [] : [replacementId])];
  return { ...plan, tasks: redirectDependents(tasks, index, inherited).toSpliced(index, 1) };
}

/** For each task, the positions of the tasks that it names. */
export function getDependencyIndexes(tasks: readonly Fields[]): number[][] {
  const indexOf = new Map(tasks.map(({ id }, index) => [id, index] as const).reverse());
  return tasks.map(({ dependsOn }) => [...new Set(toTextList(dependsOn))].flatMap((id) => indexOf.get(id) ?? []));
}

function findReachable(from: number, next: readonly (readonly number[])[]): Set<number> {
  const found = new Set([from]);
  for (const index of found) for (const other of next[index] ?? []) found.add(other);
  return found;
}

/** The task and all that wait for it: it cannot depend on any of them. */
export function findDependents(tasks: readonly Fields[], index: number): Set<number> {
  const dependents = tasks.map((): number[] => []);
  getDependencyIndexes(tasks).forEach((needed, at) => needed.forEach((other) => dependents[other]?.push(at)));
  return findReachable(index, dependents);
}

/** The contract requires dependencies declared first, so a later one moves up, with all that it needs. */
export function addDependency(plan: Fields, index: number, on: number): { plan: Fields; index: number } {
  const before = listRawTasks(plan);
  const needed = findReachable(on, getDependencyIndexes(before));
  if (needed.has(index)) return { plan, index };
  const tasks = before.map((task, at) =>
    at === index ? setDependencies(task, [...toTextList(task.dependsOn), toText(before[on]?.id)]) : task,
  );
  const ahead = tasks.filter((_, at) => at < index || needed.has(at));
  const behind = tasks.filter((_, at) => at >= index && !needed.has(at));
  return { plan: { ...plan, tasks: [...ahead, ...behind] }, index: ahead.length };
}

export function removeDependency(plan: Fields, index: number, id: string): Fields {
  const rest = toTextList(listRawTasks(plan)[index]?.dependsOn).filter((other) => other !== id);
  return changeTask(plan, index, { dependsOn: rest.length > 0 ? rest : undefined });
}

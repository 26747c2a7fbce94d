import { isStackedOn, type Candidate } from '#shared/domain/candidate.ts';
import { getGateConfigKey, listProjectSteps, listVerifySteps, type Step } from '#shared/domain/gate-steps.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { listOpenParents } from '#shared/domain/task-graph.ts';
import { getCandidate, type Task } from '#shared/domain/task.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import type { Registry } from '#electron/registry/registry.ts';

/** Returns what `tasks` must pass together to merge: the project's commands, and each `verify` that still applies. */
export function listMergeSteps(plan: Plan, tasks: readonly Task[]): Step[] {
  const candidates = tasks.map(getCandidate);
  const isSuperseded = (candidate: Candidate): boolean => {
    const paths = new Set(candidate.paths);
    return candidates.some((later) => isStackedOn(later, candidate) && later.paths.some((path) => paths.has(path)));
  };
  const steps = listProjectSteps(plan, 'queue');
  const verifiedTasks = tasks.filter((task) => task.spec.verify && !isSuperseded(getCandidate(task)));
  for (const step of verifiedTasks.flatMap(({ spec }) => listVerifySteps(spec))) {
    if (!steps.some(({ command }) => command === step.command)) steps.push(step);
  }
  return steps;
}

/** Splits `tasks` into groups that can be tested together. A task with a parent in another group is left out. */
export function groupTasks(registry: Registry, tasks: readonly Task[]): Task[][] {
  const planIds = [...new Set(tasks.map(({ planId }) => planId))];
  const configKeys = new Map(planIds.map((id) => [id, getGateConfigKey(registry.getPlan(id))]));
  const groups = new Map<string | undefined, Set<Task>>();
  for (const task of tasks) {
    const group = groups.get(configKeys.get(task.planId)) ?? new Set();
    const parents = listOpenParents(registry.state.tasks, task);
    if (parents.every((parent) => group.has(parent))) groups.set(configKeys.get(task.planId), group.add(task));
  }
  return [...groups.values()].map((group) => [...group]);
}

export function hashCandidateIds(tasks: readonly Task[]): string {
  return hashStrings(...tasks.map((task) => getCandidate(task).id));
}

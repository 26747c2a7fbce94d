import type { CandidateBase } from '#shared/domain/candidate.ts';
import { createConflictEvent } from '#shared/domain/retry-policy.ts';
import { isMerging } from '#shared/domain/state.ts';
import { isAccepted, listBaseTasks, listRequiredTasks } from '#shared/domain/task-graph.ts';
import { getCandidate, type Task } from '#shared/domain/task.ts';
import { combineCandidates } from '#electron/gates/combination.ts';
import { createScratchCommit } from '#electron/platform/git/commit.ts';
import type { VerificationContext } from './context.ts';

export type AttemptBase = CandidateBase & { tree: string };

/**
 * Builds the commit that an attempt of `task` starts from: the target's tip plus the verified candidates that come
 * before the task. Returns null if it lacks something that the task needs. Where those candidates conflict, the later
 * one is returned to its role.
 */
export async function resolveAttemptBase(
  { repository, registry, targets }: VerificationContext,
  task: Task,
): Promise<AttemptBase | null> {
  const { target } = registry.getPlan(task.planId);
  // Read before the tip: a change that is merged in between is then replayed to no effect, and is not missed.
  const baseTasks = listBaseTasks(registry.state.tasks, task);
  const candidates = baseTasks.map(getCandidate);
  const tip = await targets.resolveTip(target);
  const { tree, trees, conflicts } = await combineCandidates(repository, candidates, tip);
  const conflicting = candidates[trees.length];
  if (conflicting) {
    const current = registry.getTask(conflicting.key);
    if (isAccepted(current) && !isMerging(registry.state, current.key) && getCandidate(current).id === conflicting.id)
      registry.appendEvents(createConflictEvent(current, conflicts, target, baseTasks.slice(0, trees.length)));
    return null;
  }
  const base = tree === tip.tree ? tip.commit : await createScratchCommit(repository.root, tree, tip.commit);
  const includedKeys = new Set(candidates.map(({ key }) => key));
  const isIncluded = ({ key, status }: Task): boolean =>
    includedKeys.has(key) || status === 'merged' || status === 'done';
  if (!listRequiredTasks(registry.state.tasks, task).every(isIncluded)) return null;
  return { tip: tip.commit, parents: candidates.map(({ key, hash }) => ({ key, hash })), base, tree };
}

import { rm } from 'node:fs/promises';
import { describeEvent } from '#shared/domain/event-codes.ts';
import { createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { MergeOperation, NewEvent } from '#shared/domain/events.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { pluralize } from '#shared/util/text.ts';
import { findTip, isAncestor } from '#electron/platform/git/refs.ts';
import { findBranchCheckout } from '#electron/platform/git/worktrees.ts';
import type { MergeQueueContext } from './context.ts';
import { deleteInterruptedMerge, rollBackInterruptedMerge, saveInterruptedMerge } from './interrupted-merge.ts';
import { findKilledGit, getTraceFile, removeGitLocks } from './killed-git.ts';
import { explainMergeError, findOperationBlocker, type MergeBlocker } from './merge-blockers.ts';
import { moveTarget } from './move-target.ts';

export const abbreviateCommit = (commit: string): string => commit.slice(0, 10);

/** Records the outcome of the merge, which is read from the branch and not from git's exit code. */
async function recordMergeOutcome(
  context: MergeQueueContext,
  { target, to, commits }: MergeOperation,
): Promise<boolean> {
  const { repository, registry } = context;
  const isMerged = await isAncestor(repository.root, to, `refs/heads/${target}`);
  const message = isMerged ? `${target} is now at ${abbreviateCommit(to)}.` : `${target} was not moved.`;
  const merged = commits.flatMap(({ key, commit }): NewEvent[] => {
    const task = context.registry.getTask(key);
    const reason = `It was merged into ${target} as ${abbreviateCommit(commit)}.`;
    return isTerminalStatus(task.status)
      ? []
      : [createTransitionEvent(task, 'merged', 'merge.merged', reason, { change: { mergedCommit: commit } })];
  });
  const seen = { type: 'target.seen', ...describeEvent('merge.target_seen', message), target, commit: to } as const;
  const ended = { type: 'merge.ended' } as const;
  if (isMerged)
    registry.appendEvents(...merged, seen, {
      ...ended,
      ...describeEvent('merge.completed', 'The merge is complete.'),
    });
  else registry.appendEvents({ ...ended, ...describeEvent('merge.aborted', message) });
  await rm(getTraceFile(repository), { force: true });
  return isMerged;
}

/**
 * Moves the target to commits that were tested. 'stale' means that the target or an approval changed first.
 * `isStillApproved` is called in the same tick that journals the merge, which cannot be withdrawn afterwards.
 */
export async function mergeCommits(
  context: MergeQueueContext,
  merge: MergeOperation,
  isStillApproved: () => boolean,
): Promise<'merged' | 'stale' | MergeBlocker> {
  const { repository, registry } = context;
  const { target, from, commits } = merge;
  const hasMoved = async (): Promise<boolean> =>
    (await findTip(repository.root, `refs/heads/${target}`))?.commit !== from;
  const [operation, checkout, isStale] = await Promise.all([
    findOperationBlocker(repository, target),
    findBranchCheckout(repository, target),
    hasMoved(),
  ]);
  if (isStale || !isStillApproved()) return 'stale';
  if (operation) return operation;
  const message = `${pluralize(commits.length, 'commit')} to merge into ${target}, which is at ${abbreviateCommit(from)}.`;
  registry.appendEvents({ type: 'merge.started', ...describeEvent('merge.started', message), merge });
  const gitError = await context.targets.runUnwatched(() =>
    moveTarget(repository, merge, checkout).catch(getErrorMessage),
  );
  if (await recordMergeOutcome(context, merge)) return 'merged';
  return !gitError || (await hasMoved()) ? 'stale' : explainMergeError(repository, merge, checkout, gitError);
}

/** Completes a merge that a crash interrupted, or records that it did not happen. */
export async function recoverMerge(context: MergeQueueContext, merge: MergeOperation): Promise<void> {
  const { repository } = context;
  const killedGit = await findKilledGit(repository);
  const checkout = await findBranchCheckout(repository, merge.target);
  if (killedGit) await removeGitLocks(repository, merge, checkout, killedGit);
  if (checkout && (await findTip(checkout, 'HEAD'))?.commit === merge.from) {
    if (killedGit) await saveInterruptedMerge(repository, merge, killedGit.startedAt);
    const recovery = killedGit
      ? moveTarget(repository, merge, checkout)
      : rollBackInterruptedMerge(repository, checkout, merge.from);
    // If this fails too, the queue tries again and names the blocker.
    await recovery.catch(() => undefined);
  } else await deleteInterruptedMerge(repository);
  await recordMergeOutcome(context, merge);
}

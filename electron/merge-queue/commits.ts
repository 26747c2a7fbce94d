import type { MergeOperation } from '#shared/domain/events.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { getSavedAttempt, type Task } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { createUserCommitter, type NewCommit } from '#electron/platform/git/commit.ts';
import type { Tip } from '#electron/platform/git/refs.ts';
import { readRecordText } from '#electron/registry/records.ts';
import type { MergeQueueContext } from './context.ts';
import { listCommitHooks } from './hook-discovery.ts';
import { runCommitHooks } from './hooks.ts';
import { buildCommitMessage } from './message.ts';

export type CommitCreation = { commits: MergeOperation['commits'] } | { failedTask: Task; failure: GateResult };

/**
 * Creates one commit for each task on `tip`, through the repository's hooks. `trees` has the tree after each task, and a
 * task that changes nothing there gets no commit.
 */
export async function createCommits(
  context: MergeQueueContext,
  tasks: readonly Task[],
  tip: Tip,
  trees: readonly string[],
  signal: AbortSignal,
): Promise<CommitCreation> {
  const { root, storeDir } = context.repository;
  const [hooks, commitTrees] = await Promise.all([listCommitHooks(root), createUserCommitter(root)]);
  const drafts: (NewCommit & { task: Task })[] = [];
  for (const [index, task] of tasks.entries()) {
    const tree = trees[index];
    if (!tree) throw new Error(`${task.id} was not in the tested combination.`);
    if (tree === (trees[index - 1] ?? tip.tree)) continue;
    const report = await readRecordText(storeDir, getSavedAttempt(task).record, 'report');
    drafts.push({ task, tree, message: buildCommitMessage(task, report) });
  }

  const commits: MergeOperation['commits'] = [];
  for (let next = drafts[0]; next; next = drafts[commits.length]) {
    const { task, tree } = next;
    const parent = commits.at(-1)?.commit ?? tip.commit;
    const { commands, target: branch } = context.registry.getPlan(task.planId);
    const message = await runCommitHooks(context, hooks, {
      parent,
      tree,
      message: next.message,
      commands,
      branch,
      signal,
    });
    if (typeof message !== 'string') return { failedTask: task, failure: message };
    // A hook runs on top of the commit before, so only without hooks can all be made at once.
    const batch = hooks.length > 0 ? [{ ...next, message }] : drafts;
    try {
      const ids = await commitTrees(parent, batch, signal);
      commits.push(...batch.map((draft, index) => ({ key: draft.task.key, commit: ids[index] as string })));
    } catch (error) {
      signal.throwIfAborted();
      const summary = `Cannot create its commit. ${getErrorMessage(error)}`;
      return { failedTask: task, failure: { name: 'hooks', status: 'failed', summary, blame: 'environment' } };
    }
  }
  return { commits };
}

import { createCandidate } from '#shared/domain/candidate.ts';
import { listChangedPaths } from '#shared/domain/change.ts';
import { createTaskEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import { createConflictEvent, createRetryEvent } from '#shared/domain/retry-policy.ts';
import { findChangedParent, isValidBase, listOpenParents } from '#shared/domain/task-graph.ts';
import { getSavedAttempt, type Task } from '#shared/domain/task.ts';
import { listDiscardedChanges } from '#shared/domain/withdrawn-changes.ts';
import { formatList } from '#shared/util/text.ts';
import { createScratchCommit } from '#electron/platform/git/commit.ts';
import { listChangedFiles } from '#electron/platform/git/diff.ts';
import { replayChange } from '#electron/platform/git/replay.ts';
import { retainAttemptCommit } from '#electron/workspaces/attempt-refs.ts';
import { resolveAttemptBase } from './attempt-base.ts';
import type { VerificationContext } from './context.ts';

/**
 * Before its gates run again, replays the candidate of `task` on the present target and parents. Returns false if
 * that changed the task's status instead. No agent is called unless the replay conflicts.
 */
export async function refreshBase(context: VerificationContext, task: Task, signal: AbortSignal): Promise<boolean> {
  const { repository, registry } = context;
  const { tasks } = registry.state;
  const { candidate, number, outcome, failure } = getSavedAttempt(task);
  const isCurrent = outcome === null && candidate.source !== 'revert' && !findChangedParent(tasks, task);
  if (isCurrent || failure || !listOpenParents(tasks, task).every((parent) => isValidBase(tasks, parent))) return true;

  const start = await resolveAttemptBase(context, task);
  if (!start) return true;
  const { target } = registry.getPlan(task.planId);
  const hasParents = start.parents.length > 0;
  const { tree, conflicts } = await replayChange(repository.root, candidate, start.tree);
  signal.throwIfAborted();
  const discarded = listDiscardedChanges(tasks, candidate.parents).find((change) =>
    change.candidate.paths.some((path) => conflicts.includes(path)),
  );
  if (discarded) {
    const reason = `Its edits to ${formatList(conflicts)} overlap with those of ${discarded.id}, which was ${discarded.cause}.`;
    const feedback = { kind: 'discarded', text: reason } as const;
    registry.appendEvents(createRetryEvent(task, { outcome: 'weak', code: 'merge.conflict', reason, feedback }));
    return false;
  }
  if (conflicts.length > 0) {
    registry.appendEvents(createConflictEvent(task, conflicts, hasParents ? 'its parent changes' : target));
    return false;
  }
  if (tree === start.tree && candidate.paths.length > 0 && !hasParents) {
    registry.appendEvents(
      createTransitionEvent(task, 'merged', 'merge.already_merged', `Its change is already in ${target}.`),
    );
    return false;
  }
  const change = { base: start.base, head: await createScratchCommit(repository.root, tree, start.base) };
  await retainAttemptCommit(repository, task.key, number, change);
  const paths = listChangedPaths(await listChangedFiles(repository.root, change));
  signal.throwIfAborted();
  const message = `Its change replays cleanly on ${target}${hasParents ? ' and its parent changes' : ''}.`;
  const attempt = { candidate: createCandidate({ ...candidate, ...start, ...change, paths }) };
  registry.appendEvents(createTaskEvent(task, 'gate.replayed', message, { attempt }));
  return true;
}

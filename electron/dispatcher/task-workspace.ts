import { createCandidate, type Candidate, type CandidateBase } from '#shared/domain/candidate.ts';
import type { Change } from '#shared/domain/change.ts';
import { createTaskEvent } from '#shared/domain/event-factories.ts';
import type { Attempt, Takeover, Task, TaskKey } from '#shared/domain/task.ts';
import { listDiscardedChanges } from '#shared/domain/withdrawn-changes.ts';
import type { CommandOutcome } from '#electron/execution/command-launcher.ts';
import { prepareWorkspace } from '#electron/execution/prepare-workspace.ts';
import { replayChange } from '#electron/platform/git/replay.ts';
import { ensureCandidateObjects, retainAttemptCommit } from '#electron/workspaces/attempt-refs.ts';
import { restoreTrackedFiles } from '#electron/workspaces/reset.ts';
import { commitWorkspaceSnapshot, recordGeneratedFileHashes } from '#electron/workspaces/snapshot.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import type { WorkspaceContext } from './context.ts';
import { describeDiscardedChanges, resetDiscardedConflicts } from './discarded-work.ts';

/** Saves the files of the workspace that `attempt` ran in. Returns null if the workspace is gone. */
export async function saveAttemptWorkspace(
  { repository }: WorkspaceContext,
  key: TaskKey,
  attempt: Attempt,
  workspace: Workspace,
): Promise<Candidate | null> {
  const snapshot = await commitWorkspaceSnapshot(repository, workspace, { ...attempt, key });
  return snapshot && createCandidate({ ...attempt, ...snapshot, key, source: 'agent' });
}

/** Saves the files of the workspace that the user opened for `task`, if there is one. */
export async function saveOpenedWorkspace(
  { repository, pool }: WorkspaceContext,
  task: Task,
): Promise<Candidate | null> {
  const { key, workspace, takeover } = task;
  if (!workspace || !takeover?.start) return null;
  const snapshot = await commitWorkspaceSnapshot(repository, pool.get(workspace), {
    key,
    number: 'opened',
    base: takeover.start.base,
  });
  return snapshot && createCandidate({ ...takeover.start, ...snapshot, key, source: 'manual' });
}

async function saveEarlierChange(
  context: WorkspaceContext,
  task: Task,
): Promise<(Change & Partial<Pick<Candidate, 'parents'>>) | null> {
  const opened = (await saveOpenedWorkspace(context, task)) ?? task.takeover?.pendingChange ?? null;
  const candidate = task.attempts.findLast((attempt) => attempt.candidate)?.candidate;
  if (task.readOnly) return null;
  if (opened || !candidate) return opened;
  await ensureCandidateObjects(context.repository, candidate);
  return candidate;
}

export interface PopulatedWorkspace {
  conflicts: string[];
  /** The files that have been given conflict markers in this workspace while it belonged to the task. */
  conflictedPaths: string[];
  /** `setup` fails on the base itself. */
  setupFailure: CommandOutcome | null;
  /** What an agent is told of the discarded changes that the earlier work was on top of. */
  discardedSection: string;
}

/** Fills `workspace` for `task`: its base checked out, and its earlier work on top as uncommitted edits. */
export async function populateWorkspace(
  context: WorkspaceContext,
  task: Task,
  workspace: Workspace,
  { tip, parents, base }: CandidateBase,
  author: 'agent' | 'manual',
  signal: AbortSignal,
): Promise<PopulatedWorkspace> {
  const { repository, registry } = context;
  const { takeover } = task;
  const earlier = await saveEarlierChange(context, task);
  // The user's own edits are never reset: the user gets the markers, and `changes` flags discarded lines that remain.
  const discardedChanges = author === 'agent' ? listDiscardedChanges(registry.state.tasks, earlier?.parents ?? []) : [];
  const replay =
    earlier &&
    (await resetDiscardedConflicts(
      repository,
      await replayChange(repository.root, earlier, base),
      base,
      discardedChanges,
    ));
  const conflicts = (replay?.conflicts ?? []).filter((path) => path !== '.');
  const conflictedPaths = [...new Set([...(takeover?.conflictedPaths ?? []), ...conflicts])];
  const tree = replay?.tree;
  const keepsIgnored = Boolean(takeover?.start ?? takeover?.pendingChange);
  const commands = task.readOnly ? undefined : registry.getPlan(task.planId).commands;
  const preparation = { commit: base, commands, keepsIgnored, signal };
  const updateTakeover = (message: string, fields: Partial<Takeover>): void => {
    if (!takeover) return;
    const change = { takeover: { ...takeover, conflictedPaths, ...fields } };
    registry.appendEvents(createTaskEvent(task, 'attempt.workspace_updated', message, { change }));
  };
  // Without a `start` the files are never saved, so a crash cannot pass half of them off as the user's work.
  const pendingChange = earlier && { base: earlier.base, head: earlier.head };
  updateTakeover('Its workspace is being updated.', { start: null, pendingChange });
  let setupFailure = await prepareWorkspace(context, workspace, { ...preparation, tree });
  if (setupFailure && tree) {
    // The earlier work may be what broke `setup`, and the agent is there to fix it.
    setupFailure = await prepareWorkspace(context, workspace, preparation);
    await restoreTrackedFiles(repository, workspace, { commit: base, tree });
  }
  await recordGeneratedFileHashes(workspace);
  // No ref of the user's reaches a stacked base, and their `git gc` does not see the workspace's HEAD.
  if (base !== tip) await retainAttemptCommit(repository, task.key, 0, { base, head: base });
  const openedAt = keepsIgnored ? takeover?.openedAt : Date.now();
  updateTakeover('Its workspace is up to date.', { start: { tip, parents, base }, pendingChange: null, openedAt });
  const discardedSection = replay
    ? await describeDiscardedChanges(repository, discardedChanges, earlier, replay.resetPaths)
    : '';
  return { conflicts, conflictedPaths, setupFailure, discardedSection };
}

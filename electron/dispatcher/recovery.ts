import type { Candidate } from '#shared/domain/candidate.ts';
import { createBlockEvent, createTaskEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { getLastAttempt, type Attempt, type Takeover, type Task, type TaskKey } from '#shared/domain/task.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { formatList, formatSentence } from '#shared/util/text.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { Registry } from '#electron/registry/registry.ts';
import { listUserData } from '#electron/workspaces/user-files.ts';
import { updateWorkspaceMetadata } from '#electron/workspaces/workspace.ts';
import type { DispatcherContext } from './context.ts';
import { createInterruptionEvent } from './interruptions.ts';
import { saveAttemptWorkspace, saveOpenedWorkspace } from './task-workspace.ts';

/** The workspaces that the user opened, and those that contain an attempt's unsaved edits. */
export function listReservedWorkspaces(registry: Registry): Set<string> {
  const runningTasks = registry.listOpenTasks().filter(({ status }) => status === 'in_progress');
  const owners = [...registry.listPinnedTasks(), ...runningTasks.map(getLastAttempt)];
  return new Set(owners.flatMap((owner) => owner?.workspace ?? []));
}

/** Makes the workspace of a running or unsaved attempt stay with its task. */
export function createPinEvent(task: Task, { workspace, tip, parents, base }: Attempt, message: string): NewEvent {
  const openedAt = task.takeover ? task.takeover.openedAt : Date.now();
  const takeover = { start: { tip, parents, base }, conflictedPaths: [], pendingChange: null, openedAt };
  return createTaskEvent(task, 'attempt.workspace_pinned', message, { change: { workspace, takeover } });
}

/** Blocks a task on which Jefe's own work failed. Edits that could not be saved stay where they are. */
export async function blockOnError(context: DispatcherContext, key: TaskKey, error: unknown): Promise<void> {
  // A full disk is no fault of the task: it stops the engine, and the next run continues without a retry.
  if (error instanceof UserError && error.code === 'store_write_failed') throw error;
  const cause = formatSentence(await maskSecrets(getErrorMessage(error)));
  const task = context.registry.getTask(key);
  const attempt = getLastAttempt(task);
  if (isTerminalStatus(task.status)) return;
  if (task.status !== 'in_progress' || !attempt) {
    return context.registry.appendEvents(createBlockEvent(task, 'environment', `${cause} Then retry.`));
  }
  const locationSentence = `Its edits are in ${attempt.workspace}.`;
  context.registry.appendEvents(createPinEvent(task, attempt, locationSentence));
  const ended = { endedAt: Date.now(), outcome: 'excused' } as const;
  context.registry.appendEvents(
    createBlockEvent(task, 'environment', `${cause} ${locationSentence} Fix that, then retry.`, ended),
  );
}

/** Saves the edits of an attempt that a crash interrupted, so that the next one continues from them. */
export async function recoverAttempt(context: DispatcherContext, key: TaskKey): Promise<void> {
  const task = context.registry.getTask(key);
  const attempt = getLastAttempt(task);
  if (task.status !== 'in_progress' || !attempt?.workspace) return;
  try {
    const candidate = await saveAttemptWorkspace(context, key, attempt, context.pool.get(attempt.workspace));
    const reason = `Jefe stopped while ${attempt.agent} was working. ${candidate ? 'Its edits are kept.' : 'Its workspace is gone.'}`;
    context.registry.appendEvents(createInterruptionEvent(task, { candidate, endedAt: Date.now() }, reason));
  } catch (error) {
    await blockOnError(context, key, error);
  }
}

/** Records `edits` for a restore of the cancelled `task`, unless an attempt already contains them. */
function recordReleasedEdits({ registry }: DispatcherContext, task: Task, edits: Candidate): void {
  const candidate = task.attempts.findLast((attempt) => attempt.candidate)?.candidate;
  const hasEdits = candidate ? candidate.hash !== edits.hash : edits.paths.length > 0;
  if (!hasEdits || task.readOnly || task.releasedEdits?.candidate.hash === edits.hash) return;
  const releasedEdits = { candidate: edits, conflictedPaths: task.takeover?.conflictedPaths ?? [] };
  const message = 'Your manual edits are saved, in case you restore the task.';
  registry.appendEvents(createTaskEvent(task, 'attempt.workspace_updated', message, { change: { releasedEdits } }));
}

/** Saves the workspace of `task`, and retains it if it has data that a snapshot cannot include. Returns the outcome. */
async function releaseWorkspace(context: DispatcherContext, task: Task): Promise<string> {
  const workspace = context.pool.get(task.workspace as string);
  const saved = await saveOpenedWorkspace(context, task);
  if (saved && task.status === 'cancelled') recordReleasedEdits(context, task, saved);
  const userData = saved ? await listUserData(context.repository, workspace, task.takeover as Takeover) : [];
  if (userData.length === 0) return 'Its workspace was returned to the pool. Its contents are saved.';
  await updateWorkspaceMetadata(workspace, { isRetained: true, retainedItems: userData });
  return `Its workspace ${workspace.path} is not reused or removed, because it has the only copy of ${formatList(userData, 10)}. Delete the directory when you no longer need that.`;
}

const unsavable = new WeakSet<Task>();

const describeSaveFailure = ({ workspace }: Task): string =>
  `Its workspace ${workspace} could not be saved, and is not reused or removed.`;

/** Adds the failure to the task's reason. The workspace stays with the task, and the next owner saves it again. */
function reportSaveFailure({ registry }: DispatcherContext, key: TaskKey, error: unknown): void {
  if (error instanceof UserError && error.code === 'store_write_failed') throw error;
  const task = registry.getTask(key);
  const summary = describeSaveFailure(task);
  if (!task.reason.includes(summary)) {
    const message = `${summary} ${formatSentence(getErrorMessage(error))} Fix that, then restart Jefe.`;
    const change = { reason: `${task.reason} ${message}` };
    registry.appendEvents(createTaskEvent(task, 'attempt.workspace_save_failed', message, { change }));
  }
  unsavable.add(registry.getTask(key));
}

/** Gives the workspaces of ended tasks back to the pool, once what is in them has been saved. */
export function releaseWorkspaces(context: DispatcherContext): void {
  for (const task of context.registry.listPinnedTasks()) {
    if (!isTerminalStatus(task.status) || context.jobs.has(task.key) || unsavable.has(task)) continue;
    const release = async (): Promise<void> => {
      const message = await releaseWorkspace(context, task);
      const [reason = ''] = task.reason.split(` ${describeSaveFailure(task)}`);
      const change = { workspace: null, takeover: null, reason };
      context.registry.appendEvents(createTaskEvent(task, 'attempt.workspace_released', message, { change }));
    };
    context.jobs.start(task.key, release, (error) => reportSaveFailure(context, task.key, error));
  }
}

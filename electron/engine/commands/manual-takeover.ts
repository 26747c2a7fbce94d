import { existsSync } from 'node:fs';
import { describeEvent } from '#shared/domain/event-codes.ts';
import { createTaskEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import { isMerging } from '#shared/domain/state.ts';
import { getLastAttempt, type Task, type TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList } from '#shared/util/text.ts';
import { resolveAttemptBase } from '#electron/dispatcher/attempt-base.ts';
import { createFinishedAttempt } from '#electron/dispatcher/new-attempt.ts';
import { createPinEvent } from '#electron/dispatcher/recovery.ts';
import { populateWorkspace, saveOpenedWorkspace } from '#electron/dispatcher/task-workspace.ts';
import { writeRecordText } from '#electron/registry/records.ts';
import { isIntact } from '#electron/workspaces/workspace.ts';
import type { Engine } from '../engine.ts';
import { withdrawApproval } from './review.ts';
import { assertActionAvailable, runTaskCommand } from './task-command.ts';

const OPENED_MESSAGE = 'You opened its workspace, which now stays with it.';

/** Puts the task's change and any manual edits on its current base, in its own workspace. Returns the conflicts. */
async function populateUserWorkspace(engine: Engine, task: Task, signal: AbortSignal): Promise<string[]> {
  const { pool, registry } = engine;
  const pinnedWorkspace = task.workspace ? pool.get(task.workspace) : null;
  await engine.settings.requireTrust();
  const start = await resolveAttemptBase(engine, task);
  if (!start) {
    throw new UserError(
      `Cannot prepare a workspace for task "${task.id}" until its dependencies are verified. If one was rejected, run "jefe retry ${task.id}" to continue without it.`,
      { code: 'base_unavailable' },
    );
  }
  if (pinnedWorkspace && task.takeover?.start?.base === start.base && isIntact(pinnedWorkspace)) return [];
  const workspace = pinnedWorkspace ?? pool.take('agent', getLastAttempt(task)?.workspace);
  try {
    if (!pinnedWorkspace) {
      const takeover = { start: null, conflictedPaths: [], pendingChange: null, openedAt: null };
      const change = { workspace: workspace.path, takeover };
      registry.appendEvents(createTaskEvent(task, 'decision.workspace_opened', OPENED_MESSAGE, { change }));
    }
    return (await populateWorkspace(engine, engine.registry.getTask(task.key), workspace, start, 'manual', signal))
      .conflicts;
  } finally {
    pool.release(workspace);
  }
}

export async function openWorkspace(engine: Engine, key: TaskKey): Promise<string> {
  const task = engine.registry.getTask(key);
  const attempt = getLastAttempt(task);
  if (attempt?.workspace && engine.agents.conversations.has(key)) {
    if (!task.workspace) engine.registry.appendEvents(createPinEvent(task, attempt, OPENED_MESSAGE));
    return attempt.workspace;
  }
  const { workspace } = await runTaskCommand(engine, key, {
    action: 'openWorkspace',
    async apply(current, signal) {
      const pinnedWorkspace = current.workspace ? engine.pool.get(current.workspace) : null;
      if (!pinnedWorkspace || !current.takeover?.start || !isIntact(pinnedWorkspace))
        await populateUserWorkspace(engine, current, signal);
    },
  });
  return workspace as string;
}

export async function takeOverTask(engine: Engine, key: TaskKey): Promise<Task> {
  await engine.settings.requireTrust();
  return runTaskCommand(engine, key, {
    action: 'takeOver',
    async apply(task, signal) {
      if (task.status === 'approved') withdrawApproval(engine, task);
      await populateUserWorkspace(engine, task, signal);
      await engine.loop.waitUntil(() => !isMerging(engine.registry.state, key));
      const current = engine.registry.getTask(key);
      assertActionAvailable(current, 'takeOver');
      const reason = `You took it over. Work in ${current.workspace}, then hand it back to the gates.`;
      engine.registry.appendEvents(
        createTransitionEvent(current, 'blocked', 'decision.taken_over', reason, {
          change: { blocker: 'by_hand', approval: null },
        }),
      );
    },
  });
}

export function handBackTask(engine: Engine, key: TaskKey): Promise<Task> {
  return runTaskCommand(engine, key, {
    action: 'handBack',
    activatesPlan: true,
    async apply(task, signal) {
      const missingError = new UserError(
        `Cannot hand back task "${task.id}": its workspace was deleted. Run "jefe take-over ${task.id}" to get a new one.`,
        { code: 'workspace_missing' },
      );
      if (!existsSync(task.workspace ?? '')) throw missingError;
      const conflicts = await populateUserWorkspace(engine, task, signal);
      if (conflicts.length > 0) {
        const advice = `The markers are now in ${task.workspace}: resolve them and hand it back again.`;
        throw new UserError(
          `Your change conflicts with changes that were merged since, in ${formatList(conflicts)}. ${advice}`,
          { code: 'conflict' },
        );
      }
      const current = engine.registry.getTask(key);
      const candidate = await saveOpenedWorkspace(engine, current);
      if (!candidate) throw missingError;
      const summary = 'Done manually.';
      const attempt = createFinishedAttempt(current, candidate, summary);
      await writeRecordText(engine.repository.storeDir, attempt.record, 'report', summary);
      const message = 'You handed it back. The gates check your work.';
      engine.registry.appendEvents({
        type: 'attempt.started',
        key,
        to: 'verifying',
        ...describeEvent('decision.handed_back', message),
        attempt,
      });
    },
  });
}

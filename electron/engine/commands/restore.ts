import {
  createRestoreEvent,
  getRestoredStatus,
  listCancelledWithPlan,
  RESTORED_MESSAGE,
} from '#shared/domain/cancellation.ts';
import { describeEvent } from '#shared/domain/event-codes.ts';
import { createPlanEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import type { ReleasedEdits, Task, TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { createFinishedAttempt } from '#electron/dispatcher/new-attempt.ts';
import type { Engine } from '../engine.ts';
import { takeOverTask } from './manual-takeover.ts';
import { activatePlan } from './plan-activation.ts';
import { assertActionAvailable, runTaskCommand } from './task-command.ts';

/** Restores `task` as a manual takeover. `edits` become its last attempt, which its next workspace is filled from. */
function createManualRestoreEvents(task: Task, edits: ReleasedEdits): NewEvent[] {
  const attempt = {
    ...createFinishedAttempt(task, edits.candidate, 'Edited manually.'),
    conflicts: edits.conflictedPaths,
  };
  const description = describeEvent('decision.restored', RESTORED_MESSAGE);
  const reason = 'Your manual edits are saved. Open its workspace to continue.';
  return [
    { type: 'attempt.started', key: task.key, to: 'verifying', ...description, attempt },
    createTransitionEvent(task, 'blocked', 'decision.taken_over', reason, {
      attempt: { outcome: 'excused' },
      change: { blocker: 'by_hand', cancellation: null, releasedEdits: null },
    }),
  ];
}

function appendRestoreEvents({ registry }: Engine, task: Task): void {
  const plan = registry.getPlan(task.planId);
  const message = `The plan is open again, since you restored ${task.id}.`;
  registry.appendEvents(
    ...(plan.finishedAt === null ? [] : [createPlanEvent(plan, 'plan.reopened', message, { finishedAt: null })]),
    ...(task.releasedEdits ? createManualRestoreEvents(task, task.releasedEdits) : [createRestoreEvent(task)]),
  );
}

/** Restores `tasks` of the plan `planId`, which must be in dependency order. */
async function restoreTasks(engine: Engine, planId: string, tasks: readonly Task[]): Promise<void> {
  const { registry, settings } = engine;
  const activatesPlan = !registry.getPlan(planId).paused && tasks.some((task) => getRestoredStatus(task) === 'pending');
  if (activatesPlan) await settings.requireTrust();
  for (const { key } of tasks)
    await runTaskCommand(engine, key, { action: 'restore', apply: (task) => appendRestoreEvents(engine, task) });
  if (activatesPlan) activatePlan(engine, planId);
  for (const { key } of tasks) {
    const { blocker, workspace } = registry.getTask(key);
    if (blocker !== 'by_hand' || workspace) continue;
    await takeOverTask(engine, key).catch((error: unknown) => {
      // The task is restored with its edits. It gets its workspace when the user opens that.
      if (!(error instanceof UserError && error.code === 'base_unavailable')) throw error;
    });
  }
}

/** Returns a cancelled or dropped task to the state that it had, and reopens its plan if that has finished. */
export async function restoreTask(engine: Engine, key: TaskKey): Promise<Task> {
  const task = engine.registry.getTask(key);
  assertActionAvailable(task, 'restore');
  await restoreTasks(engine, task.planId, [task]);
  return engine.registry.getTask(key);
}

/** Restores the tasks that were cancelled with the plan `planId`. A task that was cancelled on its own stays so. */
export async function restorePlan(engine: Engine, planId: string): Promise<void> {
  engine.registry.getPlan(planId);
  const tasks = listCancelledWithPlan(listPlanTasks(engine.registry.state, planId));
  if (tasks.length === 0) {
    throw new UserError(
      `Cannot restore plan "${planId}": no task was cancelled with it. Run "jefe restore ID" to restore one task.`,
      { code: 'nothing_to_restore' },
    );
  }
  await restoreTasks(engine, planId, tasks);
}

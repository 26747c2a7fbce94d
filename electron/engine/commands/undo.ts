import { createCandidate } from '#shared/domain/candidate.ts';
import type { Change } from '#shared/domain/change.ts';
import { describeEvent } from '#shared/domain/event-codes.ts';
import { createLogEvent } from '#shared/domain/event-factories.ts';
import { createPlan, createTask } from '#shared/domain/factories.ts';
import { isDiscarded } from '#shared/domain/task-graph.ts';
import { getCandidate, type Task, type TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { createFinishedAttempt } from '#electron/dispatcher/new-attempt.ts';
import { reservePlanId } from '#electron/planning/plan-id.ts';
import { createScratchCommit } from '#electron/platform/git/commit.ts';
import { listChangedFiles } from '#electron/platform/git/diff.ts';
import { writeRecordText } from '#electron/registry/records.ts';
import { retainAttemptCommit } from '#electron/workspaces/attempt-refs.ts';
import { describeSnapshot } from '#electron/workspaces/snapshot.ts';
import type { Engine } from '../engine.ts';
import { serializeLaunch } from './launch.ts';
import { activatePlan, getTrustedCommands } from './plan-activation.ts';
import { assertActionAvailable } from './task-command.ts';

/** A task that was merged manually has no commit of its own, so its candidate is used. */
function getMergedChange(task: Task): Change {
  return task.mergedCommit ? { base: `${task.mergedCommit}^`, head: task.mergedCommit } : getCandidate(task);
}

async function registerRevert(engine: Engine, undone: Task): Promise<TaskKey> {
  const { repository, registry } = engine;
  const mergedChange = getMergedChange(undone);
  const earlier = [...registry.state.tasks.values()].find(
    (task) => task.reverts === mergedChange.head && !isDiscarded(task) && !task.undoneBy,
  );
  if (earlier)
    throw new UserError(`${earlier.key} already undoes ${undone.id}. ${earlier.reason}`, { code: 'already_undone' });

  const id = await reservePlanId(engine.drafts.context, `undo ${undone.id}`);
  const scope = `Revert "${getFirstLine(undone.spec.scope, 60).replace(/\.$/, '')}"\n\nThis reverts commit ${mergedChange.head}, of the task ${undone.key}.`;
  const spec = { id, role: 'developer', scope, expectedArtifacts: ['diff'] };
  const { directory, target, pullRequest } = engine.registry.getPlan(undone.planId);
  const fields = { directory, target, pullRequest, commands: getTrustedCommands(engine) };
  const plan = createPlan({ schemaVersion: '1.0.0', planId: id, goal: getFirstLine(scope), tasks: [spec] }, fields);
  const routing = { role: spec.role, matched: [], reason: 'An agent is called only if the revert conflicts or fails.' };
  const newTask = createTask(id, spec, registry.state.tasks.size, routing);

  const change = {
    base: mergedChange.head,
    head: await createScratchCommit(repository.root, mergedChange.base, mergedChange.head),
  };
  await retainAttemptCommit(repository, newTask.key, 1, change);
  const snapshot = describeSnapshot(change, await listChangedFiles(repository.root, change));
  const candidate = createCandidate({
    ...snapshot,
    key: newTask.key,
    tip: mergedChange.head,
    parents: [],
    source: 'revert',
  });
  const attempt = createFinishedAttempt(newTask, candidate, scope);
  await writeRecordText(repository.storeDir, attempt.record, 'report', scope);
  const message = `You undid ${undone.key}. The revert is merged once its gates pass.`;
  const approval = { hash: candidate.hash, by: 'person', byName: true, at: Date.now() } as const;
  const task: Task = {
    ...newTask,
    status: 'verifying',
    reason: message,
    attempts: [attempt],
    approval,
    reverts: mergedChange.head,
  };
  registry.appendEvents(
    { type: 'plan.launched', ...describeEvent('plan.launched', message), plan, tasks: [task] },
    createLogEvent('decision.undone', `You undid it, with ${task.key}.`, { key: undone.key }),
  );
  activatePlan(engine, id);
  return task.key;
}

/** Makes a task that reverts a merged one. The request counts as its approval, and its gates still apply. */
export function undoTask(engine: Engine, key: TaskKey): Promise<Task> {
  return serializeLaunch(engine, async () => {
    const undone = engine.registry.getTask(key);
    // For a task that is undone already, `registerRevert` names the revert.
    if (!undone.undoneBy) assertActionAvailable(undone, 'undo');
    await engine.settings.requireTrust();
    return engine.registry.getTask(await registerRevert(engine, undone));
  });
}

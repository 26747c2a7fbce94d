import { describeEvent } from '#shared/domain/event-codes.ts';
import { createPlanEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import type { Notice } from '#shared/domain/plan.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import { listOpenParents } from '#shared/domain/task-graph.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { findCandidate, type Task } from '#shared/domain/task.ts';
import type { Jobs } from '#electron/platform/async/jobs.ts';
import { findTip, type Tip } from '#electron/platform/git/refs.ts';
import { replayChange } from '#electron/platform/git/replay.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { wasEverTrusted } from '#electron/project/settings/trust.ts';
import type { Registry } from '#electron/registry/registry.ts';
import { abbreviateCommit } from './merge.ts';

export interface TargetContext {
  repository: Repository;
  registry: Registry;
  jobs: Jobs;
}

async function containsChange({ repository }: TargetContext, tip: Tip | null, task: Task): Promise<boolean> {
  const candidate = findCandidate(task);
  if (!tip || !candidate || candidate.paths.length === 0) return false;
  const replay = await replayChange(repository.root, candidate, tip.tree).catch(() => null);
  return replay?.tree === tip.tree && replay.conflicts.length === 0;
}

/** Only an idle task counts, so that an agent which updates the target does not get its task marked as merged. */
function isIdle(context: TargetContext, task: Task): boolean {
  const current = context.registry.getTask(task.key);
  const isSame = findCandidate(current)?.id === findCandidate(task)?.id;
  return (
    isSame &&
    !isTerminalStatus(current.status) &&
    !context.jobs.has(current.key) &&
    !['in_progress', 'verifying'].includes(current.status)
  );
}

async function recordManualMerges(context: TargetContext, target: string, before: Tip | null, tip: Tip): Promise<void> {
  const { registry } = context;
  const idleTasks = context.registry
    .listOpenTasks()
    .filter((task) => context.registry.getPlan(task.planId).target === target && isIdle(context, task));
  for (const task of idleTasks) {
    // A change that reverts part of its parent would seem to be in a target that has neither.
    if (listOpenParents(registry.state.tasks, task).length > 0) continue;
    if (
      !(await containsChange(context, tip, task)) ||
      (await containsChange(context, before, task)) ||
      !isIdle(context, task)
    )
      continue;
    registry.appendEvents(
      createTransitionEvent(task, 'merged', 'merge.merged_manually', `Its change was merged into ${target} manually.`),
    );
  }
}

function createPlanEvents(context: TargetContext, target: string, description: string): NewEvent[] {
  const plans = context.registry.listOpenPlans().filter((plan) => plan.target === target);
  return plans.map((plan) => {
    const tasks = listPlanTasks(context.registry.state, plan.id);
    const hasRunningAgents = tasks.some(({ status }) => status === 'in_progress');
    const message = `${description}${hasRunningAgents ? ' while agents were working. If that was not you, review those commits' : ''}. Tasks are tested on top of it before they are merged.`;
    const otherNotices = plan.notices.filter(({ code }) => code !== 'external_update');
    const notices: Notice[] = [...otherNotices, { code: 'external_update', message }];
    return createPlanEvent(plan, 'merge.external_update', message, hasRunningAgents ? { notices } : {});
  });
}

/** Records an update of `target` that Jefe did not make, and its effect on the open tasks. */
export async function recordExternalRefUpdate(
  context: TargetContext,
  target: string,
  previousCommit: string | undefined,
  tip: Tip,
): Promise<void> {
  const message = `${target} is at ${abbreviateCommit(tip.commit)}.`;
  const seenEvent = {
    type: 'target.seen',
    ...describeEvent('merge.target_seen', message),
    target,
    commit: tip.commit,
  } as const;
  // A replay can run the repository's own merge drivers.
  if (!previousCommit || !wasEverTrusted(context.repository)) return context.registry.appendEvents(seenEvent);
  await recordManualMerges(context, target, await findTip(context.repository.root, previousCommit), tip);
  const description = `${target} moved outside Jefe, from ${abbreviateCommit(previousCommit)} to ${abbreviateCommit(tip.commit)}`;
  context.registry.appendEvents(seenEvent, ...createPlanEvents(context, target, description));
}

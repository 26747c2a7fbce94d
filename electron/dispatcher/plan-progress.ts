import { decideApprovals } from '#shared/domain/approval-policy.ts';
import { createApprovalEvent, createPlanEvent, createReasonEvents } from '#shared/domain/event-factories.ts';
import { listProjectSteps } from '#shared/domain/gate-steps.ts';
import { findStopReason } from '#shared/domain/plan-status.ts';
import { isPlanFinished, type Plan } from '#shared/domain/plan.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import { TASK_STATUSES } from '#shared/domain/task-status.ts';
import type { Task } from '#shared/domain/task.ts';
import { createUndoneEvents } from '#shared/domain/undo.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { formatList } from '#shared/util/text.ts';
import { testBaseline } from './baseline.ts';
import type { DispatcherContext } from './context.ts';
import { isReviewDue, reviewPlan } from './plan-review.ts';

/** A task's key has one slash and no more, so these ids are no task's. */
const getPlanJobId = (planId: string, job: 'baseline' | 'review' | 'finish'): string => `//${job}/${planId}`;

async function finishPlan(context: DispatcherContext, planId: string, signal: AbortSignal): Promise<void> {
  const { jobs, registry } = context;
  await Promise.all(
    (['baseline', 'review'] as const).map((job) => jobs.replace(getPlanJobId(planId, job), () => null)),
  );
  // The user may restore a task during either wait.
  if (!isPlanFinished(listPlanTasks(registry.state, planId))) return;
  await context.finalizePlan(planId, signal);
  const tasks = listPlanTasks(registry.state, planId);
  if (!isPlanFinished(tasks)) return;
  const counts = TASK_STATUSES.map(
    (status) => [tasks.filter((task) => task.status === status).length, status] as const,
  );
  const statusSummary = formatList(counts.filter(([count]) => count > 0).map((count) => count.join(' ')));
  context.activePlanIds.delete(planId);
  registry.appendEvents(
    ...(tasks.some(({ reverts }) => reverts) ? createUndoneEvents(registry.state.tasks) : []),
    createPlanEvent(context.registry.getPlan(planId), 'plan.finished', `The plan is finished: ${statusSummary}.`, {
      finishedAt: Date.now(),
    }),
  );
}

function startBaselineTest(context: DispatcherContext, plan: Plan, tasks: readonly Task[]): void {
  const id = getPlanJobId(plan.id, 'baseline');
  const isDue = !plan.baseline && tasks.some(({ readOnly }) => !readOnly) && listProjectSteps(plan, 'queue').length > 0;
  if (!isDue || context.jobs.has(id)) return;
  context.jobs.start(
    id,
    (signal) => testBaseline(context, plan.id, signal),
    (error) => {
      const message = `${plan.target} itself could not be tested. ${getErrorMessage(error)}`;
      context.registry.appendEvents(createPlanEvent(plan, 'gate.baseline_tested', message, { baseline: [] }));
    },
  );
}

function applyPolicy(context: DispatcherContext, plan: Plan, tasks: readonly Task[]): void {
  const { approve, withheld } = decideApprovals(context.registry.state.tasks, plan, tasks);
  context.registry.appendEvents(
    ...approve.map((task) => createApprovalEvent(task, { by: 'policy' }, 'Approved by policy (--approve).')),
    ...withheld.flatMap(({ task, why }) =>
      createReasonEvents(task, 'decision.approval_required', `It needs a person's approval: ${why}`),
    ),
  );
}

/** Performs the plan-level steps. Returns true while something can still happen in it without the user. */
export function advancePlan(context: DispatcherContext, plan: Plan): boolean {
  const { jobs, registry } = context;
  const tasks = listPlanTasks(registry.state, plan.id);
  const isProgressing = tasks.some(({ key }) => context.loop.isProgressing(key) || jobs.has(key));
  const start = (job: 'review' | 'finish', work: typeof finishPlan): void => {
    const id = getPlanJobId(plan.id, job);
    if (!jobs.has(id)) jobs.start(id, (signal) => work(context, plan.id, signal), context.loop.fail);
  };
  const isReviewing = (): boolean => jobs.has(getPlanJobId(plan.id, 'review'));
  if (isPlanFinished(tasks)) {
    if (!isProgressing) start('finish', finishPlan);
    return true;
  }
  if (!findStopReason(plan, context.activePlanIds.has(plan.id))) {
    // A plan whose only task is blocked has not started.
    if (isProgressing) startBaselineTest(context, plan, tasks);
    else if (isReviewDue(plan, tasks)) start('review', reviewPlan);
    else if (plan.policy.approve && !isReviewing()) applyPolicy(context, plan, tasks);
  }
  return isProgressing || isReviewing() || jobs.has(getPlanJobId(plan.id, 'baseline'));
}

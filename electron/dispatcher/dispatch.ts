import { createReasonEvents, createReverifyEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { findStopReason } from '#shared/domain/plan-status.ts';
import { findHaltingTask, type Plan } from '#shared/domain/plan.ts';
import { scheduleTasks, type PlanConditions, type ScheduleStep } from '#shared/domain/scheduler.ts';
import { isMerging, listPlanTasks } from '#shared/domain/state.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { findAssignedAgent } from './assignment.ts';
import { requestAdvice, runAttempt } from './attempt.ts';
import { findBudgetOverrun } from './budget.ts';
import type { DispatcherContext } from './context.ts';
import { blockOnError, recoverAttempt } from './recovery.ts';
import { verifyTask } from './verification.ts';

function getPlanConditions(context: DispatcherContext, plan: Plan): PlanConditions {
  const tasks = listPlanTasks(context.registry.state, plan.id);
  const halting = findHaltingTask(plan, tasks);
  return {
    target: plan.target,
    tip: context.registry.state.tips.get(plan.target),
    ordersOverlaps: plan.spec.onOverlap !== 'reconcile',
    stopped: findStopReason(plan, context.activePlanIds.has(plan.id)),
    halted: halting
      ? `The plan is halted, since ${halting.id} is blocked. Retry, take over or reject that task.`
      : null,
    overBudget: findBudgetOverrun(context, plan, tasks),
  };
}

/** Starts the step's job, or returns its events. */
function executeStep(context: DispatcherContext, step: ScheduleStep): NewEvent[] {
  const { task } = step;
  const { key } = task;
  const start = (
    work: (context: DispatcherContext, key: TaskKey, signal: AbortSignal) => Promise<void>,
  ): NewEvent[] => {
    context.jobs.start(
      key,
      (signal) => work(context, key, signal),
      (error) => blockOnError(context, key, error),
    );
    return [];
  };
  switch (step.do) {
    case 'start': {
      if (task.feedback?.needsAdvice) return start(requestAdvice);
      const release = context.agents.slots.acquireNow();
      return start((...job) => runAttempt(...job).finally(release));
    }
    case 'verify':
      return start(verifyTask);
    case 'recover':
      return start(recoverAttempt);
    case 'stop':
      context.jobs.stop(key);
      return [];
    case 'wait':
      return createReasonEvents(task, 'wait.waiting', step.reason, step.wait);
    case 'reverify':
      return [createReverifyEvent(task, 'gate.rerun', step.reason)];
    case 'reinstate':
      return [createReverifyEvent(task, 'gate.rerun', step.reason, { feedback: null })];
    case 'release':
      return [createTransitionEvent(task, 'pending', 'wait.released', step.reason)];
    case 'block':
      // An approval was given with the missing task in mind.
      return [
        createTransitionEvent(task, 'blocked', 'wait.blocked', step.reason, {
          change: { blocker: step.blocker, approval: null, wait: step.wait ?? null },
        }),
      ];
  }
}

/** Carries out what the scheduler decides. Returns the tasks that continue without the user. */
export function dispatchTasks(context: DispatcherContext): Set<TaskKey> {
  const { registry, jobs, agents } = context;
  const cachedConditions = new Map<string, PlanConditions>();
  const { steps, progressingKeys: moving } = scheduleTasks({
    tasks: registry.state.tasks,
    open: context.registry.listOpenTasks(),
    conditions(planId) {
      const conditions = cachedConditions.get(planId) ?? getPlanConditions(context, context.registry.getPlan(planId));
      cachedConditions.set(planId, conditions);
      return conditions;
    },
    hasJob: (key) => jobs.has(key) || isMerging(context.registry.state, key),
    findRateLimit(task: Task) {
      const agent = findAssignedAgent(context.settings.trusted, task.role, task)?.name ?? '';
      const until = agents.pauses.getResumeTime(agent);
      return until === null ? null : { code: 'rate_limit', agent, until };
    },
    freeSlots: context.agents.slots.free,
  });
  registry.appendEvents(...steps.flatMap((step) => executeStep(context, step)));
  return moving;
}

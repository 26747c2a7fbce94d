import { UserError } from '#shared/util/errors.ts';
import { isPlanFinished, type Plan } from '#shared/domain/plan.ts';
import type { Task } from '#shared/domain/task.ts';
import { openDisplay } from './display.ts';
import type { Session } from './session.ts';
import { printResult } from './terminal/output.ts';
import { formatSteps, listPlanSteps } from './views/next-steps.ts';
import { serializeTaskSummaries } from './views/task-json.ts';
import { formatPlan } from './views/tasks.ts';

export interface Outcome {
  plan: Plan;
  tasks: Task[];
}

/**
 * Calls `start`, which returns a plan id, and displays that plan's progress until it is idle. Then prints the plan and
 * the suggested commands.
 */
export async function followPlan(session: Session, start: () => Promise<string>): Promise<Outcome> {
  const { apiHost, api, repo, options, signal } = session;
  const display = await openDisplay(session);

  async function waitForOutcome(planId: string, lostOwnerCount: number): Promise<Outcome> {
    const { plans, tasks } = await api.plans.waitUntilIdle({ repo, planId }, { signal });
    const plan = plans.find(({ id }) => id === planId);
    if (!plan)
      throw new UserError(`Plan "${planId}" does not exist. Run "jefe status --all" to list plans.`, {
        code: 'not_found',
      });
    const currentLostOwnerCount = apiHost.getLostOwnerCount();
    if (currentLostOwnerCount === lostOwnerCount || plan.paused || isPlanFinished(tasks)) return { plan, tasks };
    display.warn([`The owner process exited. Resuming plan "${planId}".`]);
    await api.plans.resume({ repo, planId, policy: plan.policy });
    return waitForOutcome(planId, currentLostOwnerCount);
  }

  async function run(): Promise<Outcome> {
    const lostOwnerCount = apiHost.getLostOwnerCount();
    const planId = await start();
    display.show(planId);
    const outcome = await waitForOutcome(planId, lostOwnerCount);
    display.warn(outcome.plan.notices.map(({ message }) => message));
    return outcome;
  }

  const { plan, tasks } = await run().finally(display.close);
  signal.throwIfAborted();
  printResult(options, serializeTaskSummaries(tasks), () => [
    ...formatPlan(plan, tasks),
    ...formatSteps(listPlanSteps(plan, tasks, false), options),
  ]);
  return { plan, tasks };
}

import { setExitStatus } from '../exit.ts';
import { followPlan } from '../follow.ts';
import type { Options } from '../options.ts';
import { findTask, grantInitialTrust, runInSession, type Session } from '../session.ts';
import { printResult } from '../terminal/output.ts';
import { formatSteps, listPlanSteps } from '../views/next-steps.ts';
import { serializeTaskSummaries } from '../views/task-json.ts';
import { isSuccessful, formatPlan } from '../views/tasks.ts';
import { printTask, waiveFindings } from './task-actions.ts';

async function printPlan({ api, repo, options }: Session, planId: string): Promise<void> {
  const { plans, tasks } = await api.plans.status({ repo, planId });
  printResult(options, serializeTaskSummaries(tasks), () =>
    plans.flatMap((plan) => [...formatPlan(plan, tasks), ...formatSteps(listPlanSteps(plan, tasks, false), options)]),
  );
}

function actAndFollow(planId: string, options: Options, action: (session: Session) => Promise<void>): Promise<void> {
  return runInSession(options, async (session) => {
    await grantInitialTrust(session);
    const { tasks } = await followPlan(session, () => action(session).then(() => planId));
    setExitStatus(tasks.every(isSuccessful));
  });
}

export function pausePlan(planId: string, options: Options): Promise<void> {
  return runInSession(options, async (session) => {
    await session.api.plans.pause({ repo: session.repo, planId });
    await printPlan(session, planId);
  });
}

export function cancelTaskOrPlan(id: string, options: Options & { plan?: boolean }): Promise<void> {
  return runInSession(options, async (session) => {
    const { api, repo } = session;
    if (!options.plan)
      return printTask(await api.tasks.cancel({ repo, key: (await findTask(session, id)).key }), options);
    await api.plans.cancel({ repo, planId: id });
    await printPlan(session, id);
  });
}

export function restoreTaskOrPlan(id: string, options: Options & { plan?: boolean }): Promise<void> {
  return runInSession(options, async (session) => {
    const { api, repo } = session;
    const task = options.plan ? null : await findTask(session, id);
    await grantInitialTrust(session);
    await followPlan(session, async () => {
      await (task ? api.tasks.restore({ repo, key: task.key }) : api.plans.restore({ repo, planId: id }));
      return task?.planId ?? id;
    });
  });
}

export function overrideGateCommand(
  planId: string,
  options: Options & { gate: string; command: string },
): Promise<void> {
  const { gate, command } = options;
  return actAndFollow(planId, options, ({ api, repo }) => api.plans.narrow({ repo, planId, gate, command }));
}

/** With `--gate` the id is a plan's, and otherwise a task's. */
export function waiveGateOrFindings(
  id: string,
  options: Options & { gate?: string; finding?: string[]; reason: string },
): Promise<void> {
  const { gate, reason } = options;
  if (gate === undefined) return waiveFindings(id, options);
  return actAndFollow(id, options, ({ api, repo }) => api.plans.waive({ repo, planId: id, gate, reason }));
}

export function publishPlan(planId: string, options: Options): Promise<void> {
  return runInSession(options, async ({ api, repo }) => {
    const published = await api.plans.publish({ repo, planId });
    printResult(options, published, () => [published.url]);
  });
}

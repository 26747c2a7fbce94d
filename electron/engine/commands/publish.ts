import type { Plan } from '#shared/domain/plan.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import type { Engine } from '../engine.ts';

/** Pushes the plan's own branch and opens its pull request. Returns the URL. */
export async function publishPullRequest(
  { repository, registry, settings }: Engine,
  planId: string,
  signal: AbortSignal,
): Promise<string> {
  const [{ publishPlan }, { buildPlanReport }] = await Promise.all([
    import('#electron/publishing/pull-request.ts'),
    import('#electron/queries/trace/report.ts'),
  ]);
  const buildReport = (plan: Plan): Promise<string> =>
    buildPlanReport(repository.storeDir, plan, listPlanTasks(registry.state, plan.id));
  return publishPlan({ repository, registry, settings, buildReport }, planId, signal);
}

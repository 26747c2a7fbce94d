import type { OrchestrationPlan, PlanTask } from '#shared/contracts/plan.ts';

/** A writing task for `developer`. */
export function makePlanTask(id: string, fields: Partial<PlanTask> = {}): PlanTask {
  return { id, role: 'developer', scope: `Write ${id}`, expectedArtifacts: ['diff'], ...fields };
}

export function makePlan(tasks: PlanTask[], fields: Partial<OrchestrationPlan> = {}): OrchestrationPlan {
  return { schemaVersion: '1.0.0', planId: 'plan', goal: 'Improve the sample', tasks, ...fields };
}

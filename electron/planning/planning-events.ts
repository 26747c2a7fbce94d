import { createLogEvent } from '#shared/domain/event-factories.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { PlanningContext } from './context.ts';

/** Writes a reason to the trace of a plan that has not been launched yet. */
export async function appendPlanningEvent(
  context: Pick<PlanningContext, 'registry'>,
  planId: string,
  message: string,
): Promise<void> {
  context.registry.appendEvents(createLogEvent('plan.drafting', await maskSecrets(message), { planId }));
}

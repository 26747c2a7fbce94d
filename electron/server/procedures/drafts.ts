import { listPlanTasks } from '#shared/domain/state.ts';
import { owner } from './base.ts';

export const drafts = {
  fromGoal: owner.drafts.fromGoal.handler(({ context, input }) => context.engine.drafts.createFromGoal(input.goal)),
  fromText: owner.drafts.fromText.handler(async ({ context, input }) => {
    const { createDraftFromBacklog, createDraftFromPlan } = await import('#electron/planning/draft-from-text.ts');
    return (input.kind === 'plan' ? createDraftFromPlan : createDraftFromBacklog)(context.engine.drafts, input.content);
  }),
  fromPlan: owner.drafts.fromPlan.handler(({ context: { engine }, input: { planId } }) => {
    const { spec } = engine.registry.getPlan(planId);
    const tasks = listPlanTasks(engine.registry.state, planId).map((task) => task.spec);
    return engine.drafts.add({ ...spec, planId: `${planId}-copy`, tasks }, 'user');
  }),
  save: owner.drafts.save.handler(({ context, input: { id, plan, source } }) =>
    id === undefined ? context.engine.drafts.add(plan, source) : context.engine.drafts.edit(id, plan, source),
  ),
  decideDuplicates: owner.drafts.decideDuplicates.handler(({ context, input }) =>
    context.engine.drafts.decideDuplicates(input.id, input.decisions),
  ),
  answer: owner.drafts.answer.handler(({ context, input }) => context.engine.drafts.answer(input.id, input.text)),
  waitUntilIdle: owner.drafts.waitUntilIdle.handler(({ context, input }) =>
    context.engine.drafts.waitForPlanner(input.id),
  ),
  discard: owner.drafts.discard.handler(({ context, input }) => context.engine.drafts.remove(input.id)),
};

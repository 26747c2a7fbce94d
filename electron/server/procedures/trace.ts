import { listPlanTasks } from '#shared/domain/state.ts';
import { owner } from './base.ts';

export const trace = {
  plan: owner.trace.plan.handler(({ input, context: { engine } }) => {
    engine.registry.getPlan(input.planId);
    return engine.registry.history.listPlanEntries(input.planId, input.after);
  }),
  search: owner.trace.search.handler(({ input, context: { engine } }) => engine.registry.history.search(input)),
  export: owner.trace.export.handler(async ({ input, context: { engine } }) => {
    const { state, history } = engine.registry;
    const plan = engine.registry.getPlan(input.planId);
    const tasks = listPlanTasks(state, plan.id);
    const [entries, { exportTrace }] = await Promise.all([
      history.listPlanEntries(plan.id),
      import('#electron/queries/trace/export.ts'),
    ]);
    return exportTrace(engine.repository.storeDir, { plan, tasks, entries }, input.format);
  }),
};

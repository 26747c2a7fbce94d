import type { Status } from '#shared/api/plans.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import type { Task } from '#shared/domain/task.ts';
import { checkLaunch } from '#electron/engine/commands/launch-check.ts';
import { launchPlan } from '#electron/engine/commands/launch.ts';
import {
  cancelPlan,
  overrideGateCommand,
  pausePlan,
  resumePlan,
  waiveGate,
} from '#electron/engine/commands/plan-control.ts';
import { previewLaunch } from '#electron/engine/commands/preview.ts';
import { publishPullRequest } from '#electron/engine/commands/publish.ts';
import { restorePlan } from '#electron/engine/commands/restore.ts';
import type { Engine } from '#electron/engine/engine.ts';
import { classifyIntent } from '#electron/planning/intent.ts';
import { appendPlanningEvent } from '#electron/planning/planning-events.ts';
import { createSingleTaskPlan } from '#electron/planning/single-task.ts';
import { loadRoles } from '#electron/project/roles/roles.ts';
import { maskingOwner, owner } from './base.ts';

function getStatus(engine: Engine, planId?: string): Status {
  const { state } = engine.registry;
  const chosen = planId === undefined ? [...state.plans.values()] : [engine.registry.getPlan(planId)];
  return { plans: chosen, tasks: chosen.flatMap(({ id }) => listPlanTasks(state, id)) };
}

export const plans = {
  check: maskingOwner.plans.check.handler(({ context: { engine }, input, signal }) =>
    checkLaunch(engine, input.plan, input.directory ?? engine.repository.root, signal),
  ),
  preview: owner.plans.preview.handler(async ({ context: { engine }, input }) => {
    const { root } = engine.repository;
    const [check, view, roles] = await Promise.all([
      checkLaunch(engine, input.plan, input.directory ?? root),
      engine.settings.read(),
      loadRoles(root),
    ]);
    return previewLaunch(engine, check, { settings: view.effective, roles });
  }),
  launch: maskingOwner.plans.launch.handler(({ context, input }) => launchPlan(context.engine, input)),
  add: maskingOwner.plans.add.handler(async ({ context: { engine }, input }) => {
    const launch = {
      plan: await createSingleTaskPlan(engine.drafts.context, input),
      policy: input.policy,
      paused: !input.start,
    };
    const { plan } = await launchPlan(engine, launch);
    await appendPlanningEvent(engine, plan.id, `You asked for one task. ${classifyIntent(plan.goal).reason}`);
    return listPlanTasks(engine.registry.state, plan.id)[0] as Task;
  }),
  status: maskingOwner.plans.status.handler(({ context, input }) => getStatus(context.engine, input.planId)),
  syncTargets: maskingOwner.plans.syncTargets.handler(({ context }) => context.engine.targets.flushChanges()),
  tasks: maskingOwner.plans.tasks.handler(({ context, input }) => getStatus(context.engine, input.planId).tasks),
  pause: maskingOwner.plans.pause.handler(({ context, input }) => pausePlan(context.engine, input.planId)),
  resume: maskingOwner.plans.resume.handler(({ context, input }) =>
    resumePlan(context.engine, input.planId, input.policy),
  ),
  cancel: maskingOwner.plans.cancel.handler(({ context, input }) => cancelPlan(context.engine, input.planId)),
  restore: maskingOwner.plans.restore.handler(({ context, input }) => restorePlan(context.engine, input.planId)),
  waitUntilIdle: maskingOwner.plans.waitUntilIdle.handler(
    async ({ context: { engine }, input: { planId }, signal }) => {
      engine.registry.getPlan(planId);
      await engine.loop.waitUntil(() => !engine.updates.live.busyPlanIds.includes(planId), signal);
      return getStatus(engine, planId);
    },
  ),
  narrow: maskingOwner.plans.narrow.handler(({ context, input }) =>
    overrideGateCommand(context.engine, input.planId, input.gate, input.command),
  ),
  waive: maskingOwner.plans.waive.handler(({ context, input }) =>
    waiveGate(context.engine, input.planId, input.gate, input.reason),
  ),
  publish: maskingOwner.plans.publish.handler(async ({ context: { engine }, input }) => {
    return { url: await engine.jobs.replace('publish', (signal) => publishPullRequest(engine, input.planId, signal)) };
  }),
  report: owner.plans.report.handler(async ({ context: { engine }, input: { planId } }) => {
    const { buildPlanReport } = await import('#electron/queries/trace/report.ts');
    const { tasks } = getStatus(engine, planId);
    return { markdown: await buildPlanReport(engine.repository.storeDir, engine.registry.getPlan(planId), tasks) };
  }),
};

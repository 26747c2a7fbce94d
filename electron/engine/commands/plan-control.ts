import { createCancelEvent } from '#shared/domain/cancellation.ts';
import type { EventCode } from '#shared/domain/event-codes.ts';
import { createPlanEvent, createReverifyEvent } from '#shared/domain/event-factories.ts';
import { listProjectSteps, overrideCommand } from '#shared/domain/gate-steps.ts';
import { findStopReason } from '#shared/domain/plan-status.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList, formatSentence } from '#shared/util/text.ts';
import { maskSecrets, restoreMaskedValues } from '#electron/platform/secrets/mask.ts';
import type { Engine } from '../engine.ts';
import { activatePlan, type Policy } from './plan-activation.ts';
import { runTaskCommand } from './task-command.ts';

export function pausePlan(engine: Engine, planId: string): void {
  const plan = engine.registry.getPlan(planId);
  if (plan.paused || plan.finishedAt !== null) return;
  const message = 'You paused the plan. Running agents finish, and nothing new starts.';
  engine.registry.appendEvents(createPlanEvent(plan, 'decision.paused', message, { paused: true }));
}

export async function resumePlan(engine: Engine, planId: string, policy?: Policy): Promise<void> {
  if (engine.registry.getPlan(planId).finishedAt !== null) return;
  await engine.settings.requireTrust();
  const plan = engine.registry.getPlan(planId);
  // A review that could not be made is worth another try.
  const retriesReview = plan.review?.record === null;
  const change = { paused: false, ...(retriesReview && { review: null }) };
  if (findStopReason(plan, engine.activePlanIds.has(planId)))
    engine.registry.appendEvents(createPlanEvent(plan, 'decision.resumed', 'You resumed the plan.', change));
  else if (retriesReview)
    engine.registry.appendEvents(createPlanEvent(plan, 'gate.rerun', "The plan's review runs again.", change));
  activatePlan(engine, planId, policy);
  engine.mergeQueue.retryBlockedMerges();
}

export function cancelTask(engine: Engine, key: TaskKey, isPlanWide = false): Promise<Task> {
  const reason = isPlanWide ? 'You cancelled its plan.' : 'You cancelled it.';
  return runTaskCommand(engine, key, {
    action: 'cancel',
    apply: (task) => engine.registry.appendEvents(createCancelEvent(task, 'decision.cancelled', reason, isPlanWide)),
  });
}

export async function cancelPlan(engine: Engine, planId: string): Promise<void> {
  engine.registry.getPlan(planId);
  engine.activePlanIds.delete(planId);
  const open = listPlanTasks(engine.registry.state, planId).filter(({ status }) => !isTerminalStatus(status));
  const cancel = (key: TaskKey): Promise<unknown> =>
    cancelTask(engine, key, true).catch((error: unknown) => {
      // It may have been merged meanwhile.
      if (!isTerminalStatus(engine.registry.getTask(key).status)) throw error;
    });
  await Promise.all(open.map(({ key }) => cancel(key)));
}

/** Overrides one of the plan's gates, and verifies again the tasks that a failing target blocked. */
async function changeGate(
  engine: Engine,
  planId: string,
  gate: string,
  code: EventCode,
  message: string,
  change: (plan: Plan) => Partial<Plan>,
): Promise<void> {
  const reason = await maskSecrets(message);
  await engine.settings.requireTrust();
  const gates = listProjectSteps(engine.registry.getPlan(planId), 'queue').map((step) => step.gate);
  if (!gates.includes(gate))
    throw new UserError(`${planId} runs no gate named ${gate}. It runs ${formatList(gates, 10) || 'none'}.`, {
      code: 'gate_not_found',
    });
  activatePlan(engine, planId);
  const plan = engine.registry.getPlan(planId);
  const blockedTasks = listPlanTasks(engine.registry.state, planId).filter(({ blocker }) => blocker === 'red_target');
  engine.registry.appendEvents(
    createPlanEvent(plan, code, reason, change(plan)),
    ...blockedTasks.map((task) => createReverifyEvent(task, 'gate.rerun', `${reason} Its gates run again.`)),
  );
}

/** `input` may be an edit of the gate's command as it is displayed, with its secrets masked. */
export function overrideGateCommand(engine: Engine, planId: string, gate: string, input: string): Promise<void> {
  const plan = engine.registry.getPlan(planId);
  const steps = [...listProjectSteps(plan, 'task'), ...listProjectSteps(plan, 'queue')];
  const originals = steps.filter((step) => step.gate === gate).map((step) => step.command);
  const command = restoreMaskedValues(input, originals);
  return changeGate(
    engine,
    planId,
    gate,
    'decision.gate_overridden',
    `You narrowed ${gate} to "${command}".`,
    ({ commands, commandOverrides }) => ({
      commands: overrideCommand(commands, gate, command),
      commandOverrides: { ...commandOverrides, [gate]: command },
    }),
  );
}

export async function waiveGate(engine: Engine, planId: string, gate: string, why: string): Promise<void> {
  const reason = await maskSecrets(why);
  return changeGate(
    engine,
    planId,
    gate,
    'decision.gate_waived',
    `You waived ${gate} for this plan: ${formatSentence(reason)}`,
    ({ waivers }) => ({
      waivers: [...waivers, { gate, finding: null, reason, at: Date.now() }],
    }),
  );
}

import { isDeepStrictEqual } from 'node:util';
import { commandsSchema, type Commands } from '#shared/contracts/settings.ts';
import { createPlanEvent } from '#shared/domain/event-factories.ts';
import { overrideCommand } from '#shared/domain/gate-steps.ts';
import type { Notice, Plan } from '#shared/domain/plan.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import type { Engine } from '../engine.ts';

export type Policy = Plan['policy'];

export const getTrustedCommands = ({ settings: { trusted } }: Engine): Commands =>
  commandsSchema.parse(trusted.settings);

/** Sets the plan's commands to those that the user trusts now. Only a user command may call this. */
export function renewCommands(engine: Engine, plan: Plan): void {
  const commands = Object.entries(plan.commandOverrides).reduce(
    (all, [gate, command]) => overrideCommand(all, gate, command),
    getTrustedCommands(engine),
  );
  if (isDeepStrictEqual(commands, plan.commands)) return;
  engine.registry.appendEvents(
    createPlanEvent(plan, 'decision.commands_renewed', 'The plan now uses the current commands.', { commands }),
  );
}

export function setPolicy(engine: Engine, plan: Plan, policy: Policy, newNotices: Notice[] = []): void {
  if (isDeepStrictEqual(policy, plan.policy)) return;
  const approvalClause = policy.approve ? 'Clean work is approved by policy' : 'Work waits for approval';
  const message = `${approvalClause}${policy.keepGoing ? ', and independent tasks continue after a failure' : ''}.`;
  const notices = [...plan.notices.filter(({ code }) => code !== 'approval_ended'), ...newNotices];
  engine.registry.appendEvents(createPlanEvent(plan, 'decision.policy_changed', message, { policy, notices }));
}

/** Turns automatic approval off, with a notice that gives `cause`. */
export function endPolicyApproval(engine: Engine, planId: string, cause: string): void {
  const plan = engine.registry.getPlan(planId);
  const message = `Automatic approval is now off, because ${cause}. Turn it on in the plan's menu, or with "jefe resume ${planId} --approve".`;
  setPolicy(engine, plan, { ...plan.policy, approve: false }, [{ code: 'approval_ended', message }]);
}

/** Lets the plan start agents. `--approve` applies to one run, so it does not outlast a restart. */
export function activatePlan(engine: Engine, planId: string, policy?: Policy): void {
  const plan = engine.registry.getPlan(planId);
  if (plan.finishedAt !== null) return;
  const hasStarted = listPlanTasks(engine.registry.state, planId).some(({ attempts }) => attempts.length > 0);
  if (!hasStarted) renewCommands(engine, plan);
  const hasRunEnded = !engine.activePlanIds.has(planId);
  if (policy) setPolicy(engine, plan, policy);
  else if (hasRunEnded && !plan.policy.persistent) endPolicyApproval(engine, planId, '--approve applies to one run');
  engine.activePlanIds.add(planId);
  // Until the next reconcile pass, clients would otherwise report the plan as interrupted.
  engine.updates.setLive({ ...engine.updates.live, activePlanIds: [...engine.activePlanIds] });
  engine.loop.startProcessing();
}

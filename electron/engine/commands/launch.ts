import { isReadOnly, type OrchestrationPlan } from '#shared/contracts/plan.ts';
import { describeEvent } from '#shared/domain/event-codes.ts';
import { createBlockEvent, createLogEvent, createPlanEvent, createTaskEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { createPlan, createTask } from '#shared/domain/factories.ts';
import { orderOverlaps } from '#shared/domain/overlaps.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { PlanCheck } from '#shared/domain/planning.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import type { Task } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList, getFirstLine, pluralize } from '#shared/util/text.ts';
import { usesCommandAgent } from '#electron/dispatcher/assignment.ts';
import { checkPlan } from '#electron/planning/check.ts';
import { runInTimeSlices } from '#electron/platform/async/time-slices.ts';
import { createBranch } from '#electron/platform/git/refs.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { createSafeName } from '#electron/platform/text/hash.ts';
import { loadIncludedSecrets } from '#electron/workspaces/included-files.ts';
import type { Engine } from '../engine.ts';
import { activatePlan, getTrustedCommands, setPolicy, type Policy } from './plan-activation.ts';
import { resumePlan } from './plan-control.ts';
import { listPlanDifferences } from './plan-differences.ts';
import { listUncommittedEditNotices, outlineLaunch, getValidPlan } from './preview.ts';

export interface LaunchRequest {
  plan: unknown;
  directory?: string;
  policy?: Policy;
  draftId?: string;
  /** Registers the plan without starting it, which needs no trust. */
  paused?: boolean;
}

export interface LaunchResult {
  plan: Plan;
  resumed: boolean;
  check: PlanCheck;
}

/** A job that ignores its signal runs strictly after the one before, so two launches never interleave. */
export function serializeLaunch<Result>(engine: Engine, operation: () => Promise<Result>): Promise<Result> {
  return engine.jobs.replace('launch', operation);
}

/** Masks the prose. Ids, paths and commands must stay as they are to work. */
export async function maskProse(plan: OrchestrationPlan): Promise<OrchestrationPlan> {
  const prose = plan.tasks.map(({ scope, acceptance }) => ({ scope, ...(acceptance && { acceptance }) }));
  const masked = await maskSecretsDeep({ goal: plan.goal, prose });
  return { ...plan, goal: masked.goal, tasks: plan.tasks.map((task, index) => ({ ...task, ...masked.prose[index] })) };
}

export function listStoredPlanDifferences(engine: Engine, stored: Plan, given: OrchestrationPlan): string[] {
  const tasks = listPlanTasks(engine.registry.state, stored.id).map(({ spec }) => spec);
  return listPlanDifferences({ ...stored.spec, tasks }, given);
}

function assertSamePlan(engine: Engine, stored: Plan, given: OrchestrationPlan): void {
  const differences = listStoredPlanDifferences(engine, stored, given);
  if (differences.length === 0) return;
  throw new UserError(
    `A different plan was already launched as ${stored.id}: ${formatList(differences, 10)}. ` +
      'Nothing was started. Give this one a new planId, or undo the edits to resume the first.',
    { code: 'plan_id_in_use' },
  );
}

function createRoutingEvents(task: Task): NewEvent[] {
  const likely = task.duplicates.filter(({ level }) => level === 'likely');
  const otherPlanMatches = likely.filter(({ planId }) => planId !== task.planId);
  const formatMatches = (matches: typeof likely): string =>
    formatList(
      matches.map(({ planId, taskId, description }) => `${planId}/${taskId} ("${getFirstLine(description, 80)}")`),
    );
  const blockReason = `It likely duplicates ${formatMatches(otherPlanMatches)}. Keep both, drop it, or make it wait.`;
  const warning = `It likely duplicates ${formatMatches(likely)} of the same plan, and runs anyway.`;
  return [
    createTaskEvent(task, 'routing.role_chosen', task.routing.reason),
    ...(otherPlanMatches.length > 0 ? [createBlockEvent(task, 'duplicate', blockReason)] : []),
    ...(otherPlanMatches.length === 0 && likely.length > 0
      ? [createTaskEvent(task, 'routing.duplicate_found', warning)]
      : []),
  ];
}

async function registerPlan(
  engine: Engine,
  spec: OrchestrationPlan,
  check: PlanCheck,
  launch: LaunchRequest,
): Promise<void> {
  const { repository, registry } = engine;
  const { trusted } = engine.settings;
  const { target: base, notices } = await outlineLaunch(engine, check, trusted);
  const tip = await engine.targets.readTip(base);
  const usesPullRequest = trusted.settings.landing === 'pull-request';
  const target = usesPullRequest ? `jefe/${createSafeName(spec.planId)}` : base;
  if (usesPullRequest) {
    await createBranch(repository.root, target, tip.commit);
    await engine.targets.readTip(target);
  }
  const source = await engine.drafts.findSourceDraft(launch.plan, launch.draftId);
  const writingTaskCount = spec.tasks.filter((task) => !isReadOnly(task)).length;
  const plan = createPlan(spec, {
    directory: launch.directory ?? repository.root,
    target,
    commands: getTrustedCommands(engine),
    paused: launch.paused ?? false,
    wantsReview: spec.review ?? (writingTaskCount > 1 && !usesCommandAgent(trusted, 'reviewer')),
    notices,
    consultations: source?.draft.consultations ?? [],
    pullRequest: usesPullRequest ? { base, url: null, error: null } : null,
  });
  const added = check.tasks.map(({ routing, duplicates }, index) => ({
    ...createTask(plan.id, spec.tasks[index] as Task['spec'], registry.state.tasks.size + index, routing),
    duplicates,
  }));
  const otherOpenTasks = engine.registry
    .listOpenTasks()
    .filter(({ planId }) => engine.registry.getPlan(planId).target === target);
  const tasks = spec.onOverlap === 'reconcile' ? added : await runInTimeSlices(orderOverlaps(otherOpenTasks, added));
  const message = `${launch.paused ? 'Registered' : 'Launched'} with ${pluralize(tasks.length, 'task')}, for ${target}.`;
  registry.appendEvents(
    { type: 'plan.launched', ...describeEvent('plan.launched', message), plan, tasks },
    ...notices.map(({ message }) => createLogEvent('plan.notice', message, { planId: plan.id })),
    ...tasks.flatMap(createRoutingEvents),
  );
}

/** Scanning a large checkout is slow, so the agents do not wait for it. */
async function recordUncommittedEdits(engine: Engine, planId: string): Promise<void> {
  // The plan already runs, so a checkout that git cannot read must not fail its launch.
  for (const notice of await listUncommittedEditNotices(engine).catch(() => [])) {
    const plan = engine.registry.getPlan(planId);
    engine.registry.appendEvents(
      createPlanEvent(plan, 'plan.notice', notice.message, { notices: [notice, ...plan.notices] }),
    );
  }
}

/** Checks a plan and starts it, or resumes it when an identical plan is already stored. */
export function launchPlan(engine: Engine, launch: LaunchRequest): Promise<LaunchResult> {
  return serializeLaunch(engine, async () => {
    await (launch.paused ? engine.settings.read() : engine.settings.requireTrust());
    await loadIncludedSecrets(engine.repository.root);
    const checked = await checkPlan(engine, launch.plan, launch.directory ?? engine.repository.root);
    const spec = await maskProse(getValidPlan(checked));
    const check = { ...checked, plan: spec, tasks: await maskSecretsDeep(checked.tasks) };
    const stored = engine.registry.state.plans.get(spec.planId);
    if (stored) {
      assertSamePlan(engine, stored, spec);
      await resumePlan(engine, stored.id, launch.policy);
    } else {
      await registerPlan(engine, spec, check, launch);
      if (!launch.paused) activatePlan(engine, spec.planId, launch.policy);
      else if (launch.policy) setPolicy(engine, engine.registry.getPlan(spec.planId), launch.policy);
      await recordUncommittedEdits(engine, spec.planId);
    }
    const source = await engine.drafts.findSourceDraft(launch.plan, launch.draftId);
    if (source?.isUsedUp) await engine.drafts.remove(source.draft.id);
    return { plan: engine.registry.getPlan(spec.planId), resumed: stored !== undefined, check };
  });
}

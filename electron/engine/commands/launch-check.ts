import { suggestNearestName } from '#shared/contracts/nearest.ts';
import { isRecord, quoteValue } from '#shared/contracts/shape.ts';
import { validatePlan } from '#shared/contracts/validate.ts';
import type { Violation } from '#shared/contracts/violations.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { PlanCheck } from '#shared/domain/planning.ts';
import { UserError } from '#shared/util/errors.ts';
import { checkPlan } from '#electron/planning/check.ts';
import { getBranchTip, listRefs } from '#electron/platform/git/refs.ts';
import type { Engine } from '../engine.ts';
import { listStoredPlanDifferences, maskProse } from './launch.ts';
import { resolveTarget } from './preview.ts';

const BRANCH_PREFIX = 'refs/heads/';

async function findTargetError(root: string, target: unknown): Promise<string | null> {
  if (typeof target === 'string') {
    const branches = (await listRefs(root, BRANCH_PREFIX)).map((ref) => ref.slice(BRANCH_PREFIX.length));
    if (branches.includes(target)) return null;
    return `there is no local branch ${quoteValue(target)}${suggestNearestName(target, branches)}`;
  }
  try {
    await getBranchTip(root, await resolveTarget(root, undefined));
    return null;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** Launching a plan that is identical to `stored` resumes it. */
async function findPlanIdError(engine: Engine, stored: Plan, input: unknown): Promise<string | null> {
  const { value } = validatePlan(input);
  if (value && listStoredPlanDifferences(engine, stored, await maskProse(value)).length === 0) return null;
  return `a different plan was already launched as ${quoteValue(stored.id)}; choose another id`;
}

async function listLaunchViolations(engine: Engine, input: unknown): Promise<Violation[]> {
  const { planId, target } = isRecord(input) ? input : { planId: undefined, target: undefined };
  const stored = typeof planId === 'string' ? engine.registry.state.plans.get(planId) : undefined;
  const planIdError = stored && (await findPlanIdError(engine, stored, input));
  // A resumed plan uses its stored target.
  const targetError = stored && !planIdError ? null : await findTargetError(engine.repository.root, target);
  return [
    ...(planIdError ? [{ path: 'planId', message: planIdError }] : []),
    ...(targetError ? [{ path: 'target', message: targetError }] : []),
  ];
}

/** Extends `checkPlan` with what a launch would refuse: a `planId` that is in use, or a missing target branch. */
export async function checkLaunch(
  engine: Engine,
  input: unknown,
  directory: string,
  signal?: AbortSignal,
): Promise<PlanCheck> {
  const [check, launchViolations] = await Promise.all([
    checkPlan(engine, input, directory, signal),
    listLaunchViolations(engine, input),
  ]);
  const added = launchViolations.filter(({ path }) => !check.violations.some((other) => other.path === path));
  return added.length === 0 ? check : { ...check, plan: null, violations: [...added, ...check.violations] };
}

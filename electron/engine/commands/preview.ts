import type { LaunchPreview } from '#shared/api/plans.ts';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import type { Notice } from '#shared/domain/plan.ts';
import type { PlanCheck } from '#shared/domain/planning.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList } from '#shared/util/text.ts';
import { findAssignedAgent } from '#electron/dispatcher/assignment.ts';
import { listUncappedNotices } from '#electron/dispatcher/budget.ts';
import { findCurrentBranch, isBranchName } from '#electron/platform/git/refs.ts';
import { listUncommittedPaths } from '#electron/platform/git/status.ts';
import type { TrustedSettings } from '#electron/project/settings/settings-store.ts';
import { wasEverTrusted } from '#electron/project/settings/trust.ts';
import { maskCommand } from '#electron/platform/secrets/mask.ts';
import type { Engine } from '../engine.ts';

export function getValidPlan({ plan, violations }: PlanCheck): OrchestrationPlan {
  if (plan) return plan;
  throw new UserError(
    ['The plan is not valid, so nothing was started.', ...violations.map(formatViolation)].join('\n'),
    { code: 'invalid_plan' },
  );
}

export async function resolveTarget(root: string, requestedTarget: string | undefined): Promise<string> {
  if (requestedTarget !== undefined && !(await isBranchName(root, requestedTarget))) {
    throw new UserError(`target: ${JSON.stringify(requestedTarget)} is not a branch name. Name a local branch.`, {
      code: 'invalid_target',
    });
  }
  const target = requestedTarget ?? (await findCurrentBranch(root));
  if (target) return target;
  throw new UserError(
    'HEAD is detached, so there is no branch to merge into: check one out, or name a "target" in the plan.',
    { code: 'detached_head' },
  );
}

export async function listUncommittedEditNotices({ repository }: Engine): Promise<Notice[]> {
  // Comparing files can run the repository's own filters.
  if (!wasEverTrusted(repository)) return [];
  const paths = (await listUncommittedPaths(repository.root)).filter((path) => !/^(jefe\.json$|\.jefe\/)/.test(path));
  if (paths.length === 0) return [];
  const message = `Agents will not see the checkout's uncommitted edits (${formatList(paths)}). Commit what they need.`;
  return [{ code: 'uncommitted_edits', message }];
}

/** Returns a valid plan's target, its assignments, and the agents that the budget does not cap. */
export async function outlineLaunch(
  engine: Engine,
  check: PlanCheck,
  trusted: TrustedSettings,
): Promise<LaunchPreview> {
  const plan = getValidPlan(check);
  const target = await resolveTarget(engine.repository.root, plan.target);
  const assignments = plan.tasks.map((spec, index) => {
    const role = check.tasks[index]?.routing.role ?? spec.role;
    return {
      id: spec.id,
      role,
      agent: findAssignedAgent(trusted, role, { spec })?.name ?? null,
      verify: spec.verify ? maskCommand(spec.verify) : null,
    };
  });
  const agents = assignments.flatMap(({ agent }) => agent ?? []);
  return { target, assignments, notices: listUncappedNotices(trusted, agents) };
}

export async function previewLaunch(
  engine: Engine,
  check: PlanCheck,
  trusted: TrustedSettings,
): Promise<LaunchPreview> {
  const [outline, edits] = await Promise.all([
    outlineLaunch(engine, check, trusted),
    listUncommittedEditNotices(engine),
  ]);
  return { ...outline, notices: [...edits, ...outline.notices] };
}

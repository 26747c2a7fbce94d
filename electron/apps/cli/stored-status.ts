import type { Plan } from '#shared/domain/plan.ts';
import { listPlanTasks, type State } from '#shared/domain/state.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { findCandidate, type Task } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { findTip } from '#electron/platform/git/refs.ts';
import { readState } from '#electron/registry/read-state.ts';
import { findCheckout } from '#electron/server/checkout.ts';
import { readOwnerLock } from '#electron/server/ownership/owner-lock.ts';

export interface StoredStatus {
  plans: { plan: Plan; tasks: Task[] }[];
  /** Whether a Jefe process has the repository open. */
  hasOwner: boolean;
}

/** Whether the target of an unmerged task differs from its recorded tip, as after a manual merge. */
async function hasTargetMoved(root: string, { plans, tasks, tips }: State): Promise<boolean> {
  const unmerged = [...tasks.values()].filter((task) => !isTerminalStatus(task.status) && findCandidate(task)?.head);
  const targets = [...new Set(unmerged.flatMap(({ planId }) => plans.get(planId)?.target ?? []))];
  const now = await Promise.all(targets.map((target) => findTip(root, `refs/heads/${target}`)));
  return targets.some((target, index) => now[index] && now[index].commit !== tips.get(target));
}

/** Records external updates of the targets. Starts no tasks. */
async function syncTargets(repo: string): Promise<void> {
  const { createApiHost } = await import('#electron/server/api-host.ts');
  const apiHost = createApiHost({ mode: 'command' });
  await apiHost.api.plans.syncTargets({ repo }).finally(() => apiHost.finish());
}

/** Reads the status directly from the journal, which is faster than opening the engine. */
export async function readStoredStatus(path: string, planId?: string): Promise<StoredStatus> {
  const { root, storeDir } = await findCheckout(path);
  const [stored, { address, otherHost }] = await Promise.all([readState(storeDir), readOwnerLock(storeDir)]);
  const hasOwner = (address ?? otherHost) !== null;
  const isStale = !hasOwner && (await hasTargetMoved(root, stored));
  const state = isStale ? await syncTargets(root).then(() => readState(storeDir)) : stored;
  const plans = [...state.plans.values()].filter(({ id }) => planId === undefined || id === planId);
  if (planId !== undefined && plans.length === 0) {
    throw new UserError(`Plan "${planId}" does not exist. Run "jefe status --all" to list plans.`, {
      code: 'not_found',
    });
  }
  return { plans: plans.map((plan) => ({ plan, tasks: listPlanTasks(state, plan.id) })), hasOwner };
}

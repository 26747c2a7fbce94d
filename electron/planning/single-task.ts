import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { AUTO_ROLE, type OrchestrationPlan } from '#shared/contracts/plan.ts';
import { UserError } from '#shared/util/errors.ts';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import { findRole, loadRoles } from '#electron/project/roles/roles.ts';
import type { PlanningContext } from './context.ts';
import { reservePlanId } from './plan-id.ts';
import { getDefaultArtifacts, routeTask } from './router.ts';

export interface SingleTask {
  scope: string;
  role?: string;
  agent?: string;
  files?: string[];
  verify?: string;
  /** Relative to the repository's root, or absolute and inside it. */
  attachments?: string[];
}

async function getRootRelativePath(root: string, path: string): Promise<string> {
  if (!isAbsolute(path)) return path;
  const real = await realpath(path).catch(() => path);
  if (isSubpath(root, real)) return relative(root, real).replaceAll(sep, '/');
  throw new UserError(
    `${path} is outside the repository. Copy it into the repository; an ignored directory is enough.`,
  );
}

/** A plan of one task, whose artifacts follow from its role. The role stays `auto`, so that the routing is recorded. */
export async function createSingleTaskPlan(context: PlanningContext, task: SingleTask): Promise<OrchestrationPlan> {
  const { root } = context.repository;
  const { role = AUTO_ROLE, agent, files, verify } = task;
  const scope = task.scope.trim();
  if (scope === '') throw new UserError('The task is empty. Say what should be done.');
  const roles = await loadRoles(root);
  const attachments = await Promise.all((task.attachments ?? []).map((path) => getRootRelativePath(root, path)));
  // Naming the files that it may change says that the task writes.
  const expectedArtifacts = files?.length ? ['diff'] : undefined;
  const routed = findRole(roles, routeTask({ scope, role, attachments, expectedArtifacts }, roles).role);
  const id = await reservePlanId(context, scope);
  const options = {
    ...(agent && { agent }),
    ...(files?.length && { files }),
    ...(verify && { verify }),
    ...(attachments.length > 0 && { attachments }),
  };
  return {
    schemaVersion: '1.0.0',
    planId: id,
    goal: scope,
    tasks: [{ id, role, scope, expectedArtifacts: getDefaultArtifacts(routed), ...options }],
  };
}

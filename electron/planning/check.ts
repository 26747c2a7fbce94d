import type * as z from 'zod';
import { suggestNearestName } from '#shared/contracts/nearest.ts';
import { isReadOnly, planTaskSchema, type PlanTask } from '#shared/contracts/plan.ts';
import type { Settings } from '#shared/contracts/settings.ts';
import { isRecord, quoteValue } from '#shared/contracts/shape.ts';
import { listRawTasks, validatePlan } from '#shared/contracts/validate.ts';
import { sortByTaskOrder, type Violation } from '#shared/contracts/violations.ts';
import { findOverlaps } from '#shared/domain/overlaps.ts';
import type { PlanCheck, Role, Routing } from '#shared/domain/planning.ts';
import { UserError } from '#shared/util/errors.ts';
import { runInTimeSlices, type InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import { resolveAttachments } from '#electron/project/attachments.ts';
import { loadRoleProfile } from '#electron/project/roles/profile.ts';
import { findRole, loadRoles } from '#electron/project/roles/roles.ts';
import { MASK } from '#shared/util/mask.ts';
import type { PlanCheckContext } from './context.ts';
import { routeTask } from './router.ts';

/** A task with those of its fields that are valid, so that a plan is checked while it is still being written. */
interface RoutedTask extends Partial<PlanTask> {
  id: string;
  scope: string;
  readOnly: boolean;
  routing: Routing;
  /** Null when the task names no known role. */
  routed: Role | null;
}

interface ValidationContext {
  /** Reading the settings costs more than all the rest of a small check, and few tasks need them. */
  settings: () => Promise<Settings>;
  directory: string;
  root: string;
}

function pickValidFields(written: Record<string, unknown>): Partial<PlanTask> {
  const fields = Object.entries<z.ZodType>(planTaskSchema.shape);
  return Object.fromEntries(fields.map(([name, schema]) => [name, schema.safeParse(written[name]).data]));
}

function getUserErrorMessage(error: unknown): string {
  if (error instanceof UserError) return error.message;
  throw error;
}

function* routeTasks(tasks: readonly Record<string, unknown>[], roles: Role[]): InterruptibleWork<RoutedTask[]> {
  const routedTasks: RoutedTask[] = [];
  for (const written of tasks) {
    const fields = pickValidFields(written);
    const { id = '', scope = '', role = '', expectedArtifacts } = fields;
    const task = { ...fields, id, scope, readOnly: expectedArtifacts ? isReadOnly({ expectedArtifacts }) : false };
    try {
      const routing = routeTask(task, roles);
      routedTasks.push({ ...task, routing, routed: findRole(roles, routing.role) });
    } catch (error) {
      routedTasks.push({ ...task, routing: { role, matched: [], reason: getUserErrorMessage(error) }, routed: null });
    }
    yield;
  }
  return routedTasks;
}

/** Checks that the role, agent, pack and attachments that `task` names exist. */
async function listTaskViolations(task: RoutedTask, validationContext: ValidationContext): Promise<Violation[]> {
  const { routed: role, agent, binding, attachments = [] } = task;
  const { settings, directory, root } = validationContext;
  const violations: Violation[] = [];
  const addViolation = (path: string, message: string): void => void violations.push({ path, message });
  if (!role) addViolation('role', task.routing.reason);
  if (task.verify?.includes(MASK)) addViolation('verify', `contains ${MASK} instead of a secret; enter the value`);
  if (role?.readOnly && task.expectedArtifacts && !task.readOnly) {
    addViolation('expectedArtifacts', `${role.name} is read-only: ask it for a "report", or choose a role that writes`);
  }
  if (agent !== undefined) {
    const agentNames = Object.keys((await settings()).agents);
    const advice = suggestNearestName(agent, agentNames) || '; add it under "agents" in jefe.json';
    if (!agentNames.includes(agent))
      addViolation('agent', `no agent named ${quoteValue(agent)} is installed or configured${advice}`);
  }
  if (role && binding) {
    await loadRoleProfile({ role, binding, directory, root, packs: (await settings()).packs }).catch((error: unknown) =>
      addViolation('binding', getUserErrorMessage(error)),
    );
  }
  for (const [index, path] of attachments.entries()) {
    await resolveAttachments([path], directory, root).catch((error: unknown) =>
      addViolation(`attachments[${index}]`, getUserErrorMessage(error)),
    );
  }
  return violations;
}

/** Validates and routes `input`, and finds its duplicates and overlaps. Relative paths start at `directory`. */
export async function checkPlan(
  context: PlanCheckContext,
  input: unknown,
  directory: string,
  signal?: AbortSignal,
): Promise<PlanCheck> {
  const { root } = context.repository;
  const { value, violations: contractViolations, warnings } = validatePlan(input);
  const written = listRawTasks(input);
  // A violation at `tasks` means that the list is missing or exceeds a limit.
  if (contractViolations.some(({ path }) => path === 'tasks')) {
    return { plan: null, violations: contractViolations, warnings, tasks: [], overlaps: [] };
  }
  const tasks = await runInTimeSlices(routeTasks(written, await loadRoles(root)));
  let cachedSettings: Promise<Settings> | undefined;
  const settings = (): Promise<Settings> =>
    (cachedSettings ??= context.settings.read().then(({ effective }) => effective));

  const violations = [...contractViolations];
  for (const [index, task] of tasks.entries()) {
    const found = await listTaskViolations(task, { settings, directory, root });
    violations.push(...found.map(({ path, message }) => ({ path: `tasks[${index}].${path}`, message })));
  }

  const planId = isRecord(input) && typeof input.planId === 'string' ? input.planId : '';
  const comparableTasks = tasks.map(({ id, scope, files, readOnly }) => ({
    taskId: id,
    description: scope,
    files,
    readOnly,
  }));
  const { findPlanDuplicates } = await import('./duplicates/registered.ts');
  const duplicates = await runInTimeSlices(
    findPlanDuplicates(context.registry.state, planId, comparableTasks, Date.now()),
    signal,
  );
  const bounded = tasks.map(({ id, dependsOn = [], files = [], readOnly }) => ({
    id,
    predecessors: dependsOn,
    files: readOnly ? [] : files,
  }));
  return {
    plan: violations.length === 0 ? value : null,
    violations: sortByTaskOrder(violations),
    warnings,
    tasks: tasks.map(({ id, routing, readOnly }, index) => ({
      id,
      routing,
      readOnly,
      duplicates: duplicates[index] ?? [],
    })),
    overlaps: await runInTimeSlices(findOverlaps(bounded), signal),
  };
}

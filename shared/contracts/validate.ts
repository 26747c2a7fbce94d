import { LIMITS } from '../util/limits.ts';
import { suggestNearestName } from './nearest.ts';
import { AUTO_ROLE, isReadOnly, normalizeRoleName, planSchema, type OrchestrationPlan, type PlanTask } from './plan.ts';
import { ARTIFACT_KINDS, resultSchema, type SubAgentResult } from './result.ts';
import { checkShape, isRecord, quoteValue } from './shape.ts';
import { sortByTaskOrder, type Checked, type Violation } from './violations.ts';

/** Entries in all the lists of one document. Each could be a violation, so their number is bounded first. */
const MAX_LIST_ENTRY_COUNT = 250_000;
/** Each suggestion reads every id of the plan. */
const MAX_SUGGESTION_COUNT = 20;

type Fields = Record<string, unknown>;

interface PlanOfResult {
  planId: string;
  tasks: readonly { id: string; role: string }[];
}

const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

/** A plan's tasks as they were written, by position, whether or not they are valid. */
export function listRawTasks(plan: unknown): Fields[] {
  return toArray(isRecord(plan) && plan.tasks).map((task) => (isRecord(task) ? task : {}));
}

function checkSize(path: string, count: number, maxCount: number, noun: string): Checked<never> | null {
  if (count <= maxCount) return null;
  const message = `has ${count.toLocaleString('en-US')} ${noun}, and the limit is ${maxCount.toLocaleString('en-US')}`;
  return { value: null, violations: [{ path, message }], warnings: [] };
}

function addViolations<Value>(checked: Checked<Value>, more: Iterable<Violation>): Checked<Value> {
  const violations = sortByTaskOrder([...checked.violations, ...more]);
  return { ...checked, violations, value: violations.length > 0 ? null : checked.value };
}

function* planViolations(plan: Fields): Generator<Violation> {
  const tasks = listRawTasks(plan);
  const firstIndex = new Map<string, number>();
  tasks.forEach(({ id }, index) => isText(id) && !firstIndex.has(id) && firstIndex.set(id, index));
  let suggestions = MAX_SUGGESTION_COUNT;
  for (const [index, task] of tasks.entries()) {
    const first = isText(task.id) ? firstIndex.get(task.id) : index;
    if (first !== index) {
      yield {
        path: `tasks[${index}].id`,
        message: `must be unique, but tasks[${first}] is ${quoteValue(task.id)} too`,
      };
    }
    if (plan.schemaVersion === '2.0.0' && task.binding === undefined) {
      yield { path: `tasks[${index}].binding`, message: 'is required when schemaVersion is "2.0.0"' };
    }
    for (const [position, id] of toArray(task.dependsOn).entries()) {
      if (!isText(id)) continue;
      const path = `tasks[${index}].dependsOn[${position}]`;
      const declared = firstIndex.get(id);
      if (id === task.id) {
        yield { path, message: 'a task cannot depend on itself' };
      } else if (declared === undefined) {
        const others = suggestions-- > 0 ? [...firstIndex.keys()].filter((other) => other !== task.id) : [];
        yield { path, message: `no task has the id ${quoteValue(id)}${suggestNearestName(id, others)}` };
      } else if (declared > index) {
        yield { path, message: `${quoteValue(id)} is declared later; move it above this task` };
      }
    }
  }
}

function* taskWarnings(task: PlanTask, index: number): Generator<Violation> {
  const unusual = task.expectedArtifacts.find((kind) => !ARTIFACT_KINDS.some((known) => known === kind));
  if (unusual !== undefined && isReadOnly(task)) {
    const message = `has neither "file" nor "diff", so the task is read-only; ${quoteValue(unusual)} is not a usual kind`;
    yield { path: `tasks[${index}].expectedArtifacts`, message: message + suggestNearestName(unusual, ARTIFACT_KINDS) };
  }
  if (task.files?.length === 0 && !isReadOnly(task)) {
    yield { path: `tasks[${index}].files`, message: 'is empty, so the task may change any file' };
  }
}

function omitEmptyFiles(task: PlanTask): PlanTask {
  const { files, ...rest } = task;
  return files?.length === 0 ? rest : task;
}

export function validatePlan(input: unknown): Checked<OrchestrationPlan> {
  const taskCount = toArray(isRecord(input) && input.tasks).length;
  const countEntries = (task: Fields): number =>
    Object.values(task).reduce<number>((sum, value) => sum + toArray(value).length, 0);
  const sizeViolation =
    checkSize('tasks', taskCount, LIMITS.tasksInPlan, 'tasks') ??
    checkSize(
      'tasks',
      listRawTasks(input).reduce((sum, task) => sum + countEntries(task), 0),
      MAX_LIST_ENTRY_COUNT,
      'entries in its lists',
    );
  if (sizeViolation) return sizeViolation;

  const checked = addViolations(checkShape(planSchema, input), isRecord(input) ? planViolations(input) : []);
  if (!checked.value) return checked;
  const { tasks } = checked.value;
  return {
    value: { ...checked.value, tasks: tasks.map(omitEmptyFiles) },
    violations: [],
    warnings: [...checked.warnings, ...tasks.flatMap((task, index) => [...taskWarnings(task, index)])],
  };
}

function* resultViolations(result: Fields): Generator<Violation> {
  if (result.status === 'completed' && Array.isArray(result.artifacts) && result.artifacts.length === 0) {
    yield { path: 'artifacts', message: 'must not be empty when status is "completed"' };
  }
  if (result.status === 'failed' && !isText(result.error)) {
    yield { path: 'error', message: 'must say what went wrong when status is "failed"' };
  }
}

function* mismatches({ planId, taskId, role }: Fields, plan: PlanOfResult): Generator<Violation> {
  if (isText(planId) && planId !== plan.planId) {
    yield { path: 'planId', message: `must be the plan's id ${quoteValue(plan.planId)}, not ${quoteValue(planId)}` };
  }
  const task = plan.tasks.find(({ id }) => id === taskId);
  if (isText(taskId) && !task) {
    const ids = plan.tasks.map(({ id }) => id);
    yield { path: 'taskId', message: `the plan has no task ${quoteValue(taskId)}${suggestNearestName(taskId, ids)}` };
  }
  if (task && isText(role) && ![AUTO_ROLE, normalizeRoleName(role)].includes(normalizeRoleName(task.role))) {
    yield { path: 'role', message: `must be the task's role ${quoteValue(task.role)}, not ${quoteValue(role)}` };
  }
}

export function validateResult(input: unknown, plan?: PlanOfResult): Checked<SubAgentResult> {
  if (!isRecord(input)) return checkShape(resultSchema, input);
  // Scripts commonly write null for what they have nothing to say about.
  const result = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  return (
    checkSize('artifacts', toArray(result.artifacts).length, MAX_LIST_ENTRY_COUNT, 'artifacts') ??
    addViolations(checkShape(resultSchema, result), [
      ...resultViolations(result),
      ...(plan ? mismatches(result, plan) : []),
    ])
  );
}

import { findOverlappingGlobs } from '../util/glob-overlap.ts';
import { formatList } from '../util/text.ts';
import {
  findChangedParent,
  findChangedRunMember,
  isAccepted,
  isDiscarded,
  isValidBase,
  listOpenParents,
  listPredecessors,
  listRequiredTasks,
  type Tasks,
} from './task-graph.ts';
import { isTerminalStatus } from './task-status.ts';
import { findCandidate, getLastAttempt, type BlockerKind, type Task, type TaskKey, type WaitReason } from './task.ts';

/** What the scheduler needs to know about a plan. */
export interface PlanConditions {
  target: string;
  /** Where the target is. */
  tip: string | undefined;
  ordersOverlaps: boolean;
  /** Why none of its agents may start. */
  stopped: keyof typeof STOP_MESSAGES | null;
  /** Why its tasks that have not begun may not. */
  halted: string | null;
  overBudget: string | null;
}

const STOP_MESSAGES = {
  plan_paused: 'The plan is paused. Resume it to continue.',
  plan_inactive: 'The plan is not running. Resume it to continue.',
};

type RateLimitWait = Extract<WaitReason, { code: 'rate_limit' }>;

export function describeRateLimit({ agent, until }: Omit<RateLimitWait, 'code'>): string {
  return `Waits for ${agent}, which hit a rate limit and is paused until ${new Date(until).toLocaleString()}.`;
}

export interface SchedulerInput {
  tasks: Tasks;
  /** The tasks that have not ended, in order. */
  open: readonly Task[];
  conditions(planId: string): PlanConditions;
  hasJob(key: TaskKey): boolean;
  /** Returns the rate limit that keeps the task's agent from starting now. */
  findRateLimit(task: Task): RateLimitWait | null;
  freeSlots: number;
}

export type ScheduleStep =
  | { do: 'start' | 'verify' | 'recover' | 'stop'; task: Task }
  | { do: 'wait'; task: Task; reason: string; wait: WaitReason }
  | { do: 'reverify' | 'reinstate' | 'release'; task: Task; reason: string }
  | { do: 'block'; task: Task; reason: string; blocker: BlockerKind; wait?: WaitReason };

export interface Schedule {
  steps: ScheduleStep[];
  /** The tasks that continue without the user. */
  progressingKeys: Set<TaskKey>;
}

export function formatTaskName(viewer: Task, other: Task): string {
  return other.planId === viewer.planId ? other.id : `${other.planId}/${other.id}`;
}

/** Whether a blocked task's change was finished and only something around it failed, so that no agent is needed. */
export function needsOnlyGates(task: Task): boolean {
  const { candidate, result, failure, outcome } = getLastAttempt(task) ?? {};
  if (!candidate || !result || failure) return false;
  const isUnfaulted = outcome === 'passed' ? !task.feedback : outcome !== 'weak' && outcome !== 'failed';
  return isUnfaulted && ['merge', 'red_target', 'environment', 'dependency'].includes(task.blocker ?? '');
}

/** Returns why the task was returned to its role, which is shown before the reason that its plan is stopped. */
function getPreviousReason({ feedback, wait, reason }: Task): string {
  if (!feedback) return '';
  if (!wait) return reason;
  return 'previousReason' in wait ? wait.previousReason : '';
}

/** Decides what happens next to each open task. The same input always gives the same steps. */
export function scheduleTasks(input: SchedulerInput): Schedule {
  const { tasks, open, conditions, hasJob } = input;
  const steps: ScheduleStep[] = [];
  const progressingKeys = new Set<TaskKey>();
  const discardedAncestors = new Map<TaskKey, Task>();
  const activeTasks = open.filter((task) => hasJob(task.key) || task.status === 'verifying');
  let freeSlots = input.freeSlots;

  const listDependencies = (task: Task): Task[] =>
    task.dependsOn
      .flatMap((key) => tasks.get(key) ?? [])
      .flatMap((each) => (each.status === 'done' ? listInheritedDependencies(each) : [each]));
  const inheritedDependencies = new Map<TaskKey, Task[]>();
  const listInheritedDependencies = (task: Task): Task[] => {
    if (!inheritedDependencies.has(task.key)) inheritedDependencies.set(task.key, [...new Set(listDependencies(task))]);
    return inheritedDependencies.get(task.key) ?? [];
  };

  function wait(task: Task, wait: WaitReason, reason: string, isProgressing: boolean): void {
    if (isProgressing) progressingKeys.add(task.key);
    if (reason !== task.reason) steps.push({ do: 'wait', task, reason, wait });
  }

  function findOverlappingTask(task: Task): Task | undefined {
    const { target, ordersOverlaps } = conditions(task.planId);
    // Only a task that could start is compared, which keeps a pass over a large plan cheap.
    if (!ordersOverlaps || task.readOnly || !task.files || freeSlots <= 0) return undefined;
    return activeTasks.find(
      (other) =>
        !other.readOnly &&
        conditions(other.planId).target === target &&
        findOverlappingGlobs(task.files ?? [], other.files ?? []) !== null,
    );
  }

  function schedulePendingTask(task: Task): void {
    const { stopped, halted, overBudget } = conditions(task.planId);
    if (stopped) {
      const previousReason = getPreviousReason(task);
      return wait(task, { code: stopped, previousReason }, `${previousReason} ${STOP_MESSAGES[stopped]}`.trim(), false);
    }
    const unready = listDependencies(task).filter(
      (each) => !isTerminalStatus(each.status) && !isValidBase(tasks, each),
    );
    const blocked = unready.find(({ status }) => status === 'blocked');
    if (blocked)
      return wait(
        task,
        { code: 'blocked_dependency', keys: [blocked.key] },
        `Waits for ${blocked.id}, which is blocked. Retry, take over or reject that task.`,
        false,
      );
    if (halted && task.attempts.length === 0) return wait(task, { code: 'plan_halted' }, halted, false);
    if (unready.length > 0) {
      const reason = `Waits for ${formatList(unready.map(({ id }) => id))}, which it depends on.`;
      return wait(
        task,
        { code: 'dependency', keys: unready.map(({ key }) => key) },
        reason,
        unready.every(({ key }) => progressingKeys.has(key)),
      );
    }
    const isStuck = (each: Task): boolean => !progressingKeys.has(each.key) && !isValidBase(tasks, each);
    const earlier =
      listPredecessors(tasks, task, isStuck).findLast((each) => !isValidBase(tasks, each)) ?? findOverlappingTask(task);
    if (earlier) {
      const globs = findOverlappingGlobs(task.files ?? [], earlier.files ?? []);
      const why = globs ? `both may change ${formatList([...new Set(globs)])}` : 'that task goes first';
      return wait(
        task,
        { code: 'predecessor', keys: [earlier.key] },
        `Waits for ${formatTaskName(task, earlier)}: ${why}.`,
        true,
      );
    }
    if (overBudget) return void steps.push({ do: 'block', task, reason: overBudget, blocker: 'budget' });
    const rateLimit = input.findRateLimit(task);
    if (rateLimit) return wait(task, rateLimit, describeRateLimit(rateLimit), true);
    if (freeSlots <= 0)
      return wait(task, { code: 'agent_slot' }, 'Waits for a free slot: the parallel limit is reached.', true);
    freeSlots--;
    activeTasks.push(task);
    progressingKeys.add(task.key);
    steps.push({ do: 'start', task });
  }

  function scheduleAcceptedTask(task: Task): void {
    const invalidParents = listOpenParents(tasks, task).filter((each) => !isValidBase(tasks, each));
    if (invalidParents.length > 0) {
      if (invalidParents.every(({ key }) => progressingKeys.has(key))) progressingKeys.add(task.key);
      return;
    }
    const changed = findChangedParent(tasks, task);
    const runMember = findChangedRunMember(tasks, task);
    const reverify = (other: Task, explanation: string): void => {
      progressingKeys.add(task.key);
      steps.push({ do: 'reverify', task, reason: `${formatTaskName(task, other)} ${explanation}.` });
    };
    if (changed && isDiscarded(changed))
      reverify(changed, `was ${changed.status}, so this is replayed without it and verified again`);
    else if (changed) reverify(changed, 'changed, so this is replayed on it and verified again');
    else if (runMember) {
      const cause = isDiscarded(runMember) ? runMember.status : 'revised';
      reverify(runMember, `shared its test run and was ${cause}, so its gates run again`);
    }
  }

  /** True only where the task can be replayed on the new tip, which makes it false again. */
  function hasTargetMovedSinceFailure(task: Task): boolean {
    if (findCandidate(task)?.tip === conditions(task.planId).tip || !needsOnlyGates(task)) return false;
    const baseTasks = [...listRequiredTasks(tasks, task), ...listOpenParents(tasks, task)];
    return baseTasks.every((each) => isValidBase(tasks, each) || (isTerminalStatus(each.status) && !isDiscarded(each)));
  }

  /** The task was returned to its role because a parent was cancelled, and no agent has worked on it since. */
  function isParentRestored(task: Task): boolean {
    const isReturned = task.feedback?.kind === 'discarded' && getLastAttempt(task)?.outcome === 'weak';
    const isIdle = task.status === 'pending' || task.blocker === 'weak_output';
    return isReturned && isIdle && !findChangedParent(tasks, task);
  }

  function describeDiscardedDependency(task: Task, discarded: Task): { reason: string; wait?: WaitReason } {
    const direct = listDependencies(task).find(isDiscarded);
    if (direct)
      return {
        reason: `It needs ${direct.id}, which was ${direct.status}. Reject it too, or retry it to continue without ${direct.id}.`,
      };
    const { id, key } = listDependencies(task).find((each) => discardedAncestors.has(each.key)) as Task;
    const reason = `It needs ${id}, which needs ${discarded.id}, which was ${discarded.status}. Retry or reject ${id} first.`;
    return { reason, wait: { code: 'blocked_dependency', keys: [key] } };
  }

  for (const task of open) {
    const discarded = listDependencies(task)
      .map((each) => (isDiscarded(each) ? each : discardedAncestors.get(each.key)))
      .find(Boolean);
    if (discarded) discardedAncestors.set(task.key, discarded);

    const block = discarded && describeDiscardedDependency(task, discarded);
    // A task that is blocked already keeps its own reason, and gets this one if it continues.
    const mustBlock =
      block && (task.status !== 'blocked' || (task.blocker === 'dependency' && block.reason !== task.reason));
    if (hasJob(task.key) || task.status === 'in_progress') {
      progressingKeys.add(task.key);
      if (!hasJob(task.key)) steps.push({ do: 'recover', task });
      else if (mustBlock) steps.push({ do: 'stop', task });
    } else if (mustBlock) {
      steps.push({ do: 'block', task, ...block, blocker: 'dependency' });
    } else if (isParentRestored(task)) {
      progressingKeys.add(task.key);
      steps.push({
        do: 'reinstate',
        task,
        reason: 'The task that it is built on was restored, so its gates run again.',
      });
    } else if (task.blocker === 'dependency' && !discarded) {
      steps.push({
        do: needsOnlyGates(task) ? 'reverify' : 'release',
        task,
        reason: 'What it depends on is no longer missing.',
      });
    } else if (task.blocker === 'red_target' && hasTargetMovedSinceFailure(task)) {
      steps.push({
        do: 'reverify',
        task,
        reason: `${conditions(task.planId).target} has moved, so its gates run again.`,
      });
    } else if (task.blocker === 'budget' && !conditions(task.planId).overBudget) {
      steps.push({ do: 'release', task, reason: 'The budget allows another attempt.' });
    } else if (task.status === 'pending') schedulePendingTask(task);
    else if (isAccepted(task)) scheduleAcceptedTask(task);
    else if (task.status === 'verifying') {
      progressingKeys.add(task.key);
      steps.push({ do: 'verify', task });
    }
  }
  return { steps, progressingKeys };
}

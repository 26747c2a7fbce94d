import { listProjectSteps } from './gate-steps.ts';
import type { GateResult } from './gate.ts';
import type { Plan } from './plan.ts';
import { isTerminalStatus, type TaskStatus } from './task-status.ts';
import { isAccepted } from './task-graph.ts';
import { getDisplayStatus, getLastAttempt, isReverifying, type Task } from './task.ts';

type Rule = (task: Task) => boolean;

const isOpen: Rule = ({ status }) => !isTerminalStatus(status);

function allowStatuses(...statuses: TaskStatus[]): Rule {
  return ({ status }) => statuses.includes(status);
}

/** A decision on one task may start another's gates again, which must not make the next decision fail. */
function allowInReview(...statuses: TaskStatus[]): Rule {
  return (task) => isAccepted(task) || isReverifying(task) || statuses.includes(task.status);
}

/** The keys are the names of the API's `tasks` procedures. Each command validates its own arguments. */
const RULES = {
  approve: allowInReview(),
  withdraw: (task) => task.status === 'approved' || (isReverifying(task) && task.approval !== null),
  reject: allowInReview('blocked'),
  revise: allowInReview('blocked'),
  retry: allowStatuses('pending', 'blocked'),
  reroute: allowStatuses('pending', 'blocked', 'verified'),
  widen: allowStatuses('pending', 'in_progress', 'verifying', 'blocked'),
  waive: allowStatuses('pending', 'in_progress', 'verifying', 'blocked'),
  followUp: allowStatuses('in_progress'),
  undo: (task) => getDisplayStatus(task) === 'merged',
  cancel: isOpen,
  restore: allowStatuses('cancelled'),
  openWorkspace: isOpen,
  takeOver: isOpen,
  handBack: ({ status, workspace }) => status === 'blocked' && workspace !== null,
  answer: ({ request }) => request !== null,
  resolveDuplicate: ({ blocker }) => blocker === 'duplicate',
} satisfies Record<string, Rule>;

export type TaskAction = keyof typeof RULES;

/** Changes a gate for the whole plan: the procedures `plans.narrow` and `plans.waive`. */
export type GateAction = 'overrideGate' | 'waiveGate';

export function isActionAvailable(task: Task, action: TaskAction): boolean {
  return RULES[action](task);
}

/** Returns whether `task` is blocked on the user's own change. During a takeover, its gate results are older than that. */
export function hasHandBackFailed({ blocker, reasonCode }: Task): boolean {
  return blocker === 'by_hand' && reasonCode !== 'decision.taken_over';
}

/** Returns the gate of `plan` that `task` failed because the target fails it too. */
export function findBaselineFailure(task: Task, plan: Plan): GateResult | undefined {
  const gateNames = listProjectSteps(plan, 'queue').map(({ gate }) => gate);
  return getLastAttempt(task)?.gates.find(
    ({ name, status, blame }) => status === 'failed' && blame === 'target' && gateNames.includes(name),
  );
}

/** Returns every action that the engine accepts for `task` in its current state. */
export function getAvailableActions(task: Task, plan: Plan): (TaskAction | GateAction)[] {
  const actions = (Object.keys(RULES) as TaskAction[]).filter((action) => isActionAvailable(task, action));
  return isOpen(task) && findBaselineFailure(task, plan) ? [...actions, 'overrideGate', 'waiveGate'] : actions;
}

import type { Plan } from './plan.ts';
import { isTerminalStatus } from './task-status.ts';
import { getLastAttempt, getManualApprovalReason, type Task } from './task.ts';
import { formatSentence } from '../util/text.ts';
import { isValidBase, listOpenParents, type Tasks } from './task-graph.ts';

export interface PolicyDecision {
  approve: Task[];
  withheld: { task: Task; why: string }[];
}

function findPlanObjection(plan: Plan, planTasks: readonly Task[]): string | null {
  const [blocker] = plan.review?.blockers ?? [];
  if (blocker) return `the plan's review found a blocker: ${blocker}`;
  for (const task of planTasks) {
    const flagged = task.status === 'done' && getLastAttempt(task)?.gates.find(({ status }) => status === 'flagged');
    if (flagged) return `${task.id} is flagged: ${flagged.summary}`;
    if (plan.policy.keepGoing || isTerminalStatus(task.status) || task.status === 'approved') continue;
    if (task.status !== 'verified') return `${task.id} is ${task.status}`;
    if (getManualApprovalReason(task)) return `${task.id} needs a person's decision`;
  }
  return null;
}

/** What `--approve` approves once nothing else can happen in the plan. */
export function decideApprovals(tasks: Tasks, plan: Plan, planTasks: readonly Task[]): PolicyDecision {
  const planObjection = findPlanObjection(plan, planTasks);
  const decision: PolicyDecision = { approve: [], withheld: [] };
  const approved = new Set<Task>();
  for (const task of planTasks.filter(({ status }) => status === 'verified')) {
    const undecided = listOpenParents(tasks, task).find((each) => each.status !== 'approved' && !approved.has(each));
    const parentObjection =
      undecided || !isValidBase(tasks, task) ? `it is built on ${undecided?.id ?? 'work'} that is not approved` : null;
    const why = getManualApprovalReason(task) ?? planObjection ?? parentObjection;
    if (why) decision.withheld.push({ task, why: formatSentence(why) });
    else approved.add(task);
  }
  return { ...decision, approve: [...approved] };
}

import { getPlanCost, type Plan } from '#shared/domain/plan.ts';
import { DISPLAY_STATUSES, type DisplayStatus } from '#shared/domain/task-status.ts';
import { getDisplayStatus, type Task } from '#shared/domain/task.ts';
import { formatTokens, formatUsd, type Cost } from '#shared/domain/usage.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { styleBold, styleDim, type Line, type Span, type Style } from '../terminal/output.ts';
import { sanitizeLine } from '../terminal/safe-text.ts';
import { formatWrappedTable } from '../terminal/table.ts';

const STATUS_SYMBOLS: Record<DisplayStatus, [symbol: string, style: Style]> = {
  pending: ['○', 'dim'],
  in_progress: ['●', 'cyan'],
  verifying: ['◐', 'cyan'],
  verified: ['◆', 'yellow'],
  approved: ['→', 'green'],
  blocked: ['✗', 'red'],
  merged: ['✓', 'green'],
  done: ['✓', 'green'],
  rejected: ['–', 'dim'],
  cancelled: ['–', 'dim'],
  undone: ['↩', 'dim'],
};

const getStatusLabel = (status: DisplayStatus): string => status.replace('_', ' ');

export function formatTaskStatus(task: Task): Span {
  const status = getDisplayStatus(task);
  const [symbol, style] = STATUS_SYMBOLS[status];
  return { text: `${symbol} ${getStatusLabel(status)}`, style };
}

export function isRunning({ status }: Task): boolean {
  return status === 'in_progress' || status === 'verifying';
}

/** Whether a task's outcome counts as success: it was merged, it was accepted, or it only awaits approval. */
export function isSuccessful({ status }: Task): boolean {
  return status === 'merged' || status === 'done' || status === 'verified';
}

function createTaskRow(task: Task): Span[] {
  return [formatTaskStatus(task), styleBold(task.id), styleDim(task.role), getFirstLine(task.reason, 400)];
}

export function formatTasks(tasks: readonly Task[]): Line[] {
  return formatWrappedTable(tasks.map(createTaskRow), '  ');
}

/** "2 merged, 1 blocked" */
function formatStatusCounts(tasks: readonly Task[]): string {
  const counts = DISPLAY_STATUSES.map((status) => ({
    status,
    count: tasks.filter((task) => getDisplayStatus(task) === status).length,
  }));
  return counts.flatMap(({ status, count }) => (count > 0 ? [`${count} ${getStatusLabel(status)}`] : [])).join(', ');
}

function formatCost(cost: Cost): string {
  return `cost ${formatUsd(cost)}${cost.tokens === null ? '' : `, ${formatTokens(cost)} tokens`}`;
}

export function formatPlanHeading(plan: Plan, tasks: readonly Task[]): Line {
  const cost = tasks.some(({ attempts }) => attempts.length > 0) && formatCost(getPlanCost(plan, tasks));
  const facts = [`on ${plan.target}`, plan.paused && 'paused', formatStatusCounts(tasks), cost].filter(Boolean);
  return [styleBold(sanitizeLine(plan.id)), styleDim(`  ${facts.join(' · ')}`)];
}

export function formatPlan(plan: Plan, tasks: readonly Task[]): Line[] {
  const blockers = plan.finishedAt === null ? (plan.review?.blockers ?? []) : [];
  const pullRequest = plan.pullRequest?.url ?? plan.pullRequest?.error;
  return [
    formatPlanHeading(plan, tasks),
    ...formatTasks(tasks),
    ...blockers.map((blocker): Line => [{ text: '  Review blocker: ', style: 'yellow' }, sanitizeLine(blocker)]),
    ...(pullRequest ? [`  Pull request: ${sanitizeLine(pullRequest)}`] : []),
  ];
}

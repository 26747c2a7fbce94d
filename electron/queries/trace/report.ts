import type { GateResult } from '#shared/domain/gate.ts';
import { getPlanCost, getTaskCost, type Plan } from '#shared/domain/plan.ts';
import { DISPLAY_STATUSES, isTerminalStatus } from '#shared/domain/task-status.ts';
import {
  formatAttemptAuthor,
  getDisplayStatus,
  getLastAttempt,
  isDelivered,
  type Task,
  type Waiver,
} from '#shared/domain/task.ts';
import { formatTokens, formatUsd } from '#shared/domain/usage.ts';
import { truncate } from '#shared/util/text.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { readRecordText } from '#electron/registry/records.ts';
import { truncateMiddle } from '#electron/registry/truncation.ts';
import { escapeText, formatBulletList, formatCodeBlock, formatSection, formatTable, joinBlocks } from './markdown.ts';

const MAX_FINDING_LENGTH = 8_000;
const MAX_SUMMARY_LENGTH = 400;

const formatStatus = (status: string): string => status.replace('_', ' ');
const formatTaskName = (task: Task): string => `**${escapeText(task.id)}**`;
const truncateSummary = (prose: string): string => truncate(prose, MAX_SUMMARY_LENGTH);

function formatOverview(plan: Plan, tasks: readonly Task[]): string {
  const counts = DISPLAY_STATUSES.flatMap((status) => {
    const { length } = tasks.filter((task) => getDisplayStatus(task) === status);
    return length > 0 ? `${length} ${formatStatus(status)}` : [];
  });
  const cost = getPlanCost(plan, tasks);
  return formatBulletList([
    `Goal: ${escapeText(plan.goal)}`,
    `Target: ${escapeText(plan.target)}`,
    `Tasks: ${counts.join(', ')}`,
    `Cost: ${formatUsd(cost)}; tokens: ${formatTokens(cost)}`,
  ]);
}

function formatDelivered(tasks: readonly Task[]): string {
  const rows = tasks
    .filter((task) => getDisplayStatus(task) === 'merged')
    .map((task) => [task.id, truncateSummary(task.spec.scope), task.mergedCommit?.slice(0, 10) ?? 'none of its own']);
  return formatSection('Delivered', formatTable(['Task', 'Scope', 'Commit'], rows) || 'No task is merged.');
}

function formatUnresolved(plan: Plan, tasks: readonly Task[]): string {
  const open = tasks.filter((task) => !isDelivered(task));
  const items = [
    ...open.map(
      (task) =>
        `${formatTaskName(task)} ${isTerminalStatus(task.status) ? 'was' : 'is'} ${formatStatus(getDisplayStatus(task))}: ${escapeText(task.reason)}`,
    ),
    ...(plan.review?.blockers ?? []).map((blocker) => `Review blocker: ${escapeText(blocker)}`),
    ...(plan.baseline ?? [])
      .filter(({ status }) => status === 'failed')
      .map((gate) => `The target failed ${escapeText(gate.name)} before any task: ${escapeText(gate.summary)}`),
    ...(plan.pullRequest?.error ? [`No pull request was opened: ${escapeText(plan.pullRequest.error)}`] : []),
  ];
  return formatSection('Unresolved', formatBulletList(items) || 'Nothing.');
}

function formatReview({ review, wantsReview }: Plan): string {
  if (!review) return formatSection('Review', wantsReview ? 'The plan has not been reviewed.' : '');
  const result = review.blockers.length > 0 ? 'Blockers, listed under Unresolved.' : 'No blockers.';
  return formatSection('Review', `${result} ${escapeText(review.summary)}`.trim());
}

function formatTaskTable(plan: Plan, tasks: readonly Task[]): string {
  const rows = tasks.map((task) => {
    const cost = getTaskCost(plan, task);
    const agents = [...new Set(task.attempts.map(formatAttemptAuthor))].join(', ');
    const spent = task.attempts.length > 0 ? [formatUsd(cost), formatTokens(cost)] : ['not run', 'not run'];
    return [task.id, task.role, agents, formatStatus(getDisplayStatus(task)), String(task.attempts.length), ...spent];
  });
  const consulted = [...new Set(plan.consultations.map(({ role, purpose }) => escapeText(`${role} (${purpose})`)))];
  return formatSection(
    'Tasks and roles',
    formatTable(['Task', 'Role', 'Agent', 'State', 'Attempts', 'Cost', 'Tokens'], rows),
    consulted.length > 0 ? `Also consulted: ${consulted.join(', ')}.` : '',
  );
}

function formatGateTable(tasks: readonly Task[]): string {
  const names = (gates: GateResult[]): string => gates.map((gate) => gate.name).join(', ');
  const rows = tasks.flatMap((task) => {
    const gates = getLastAttempt(task)?.gates ?? [];
    const filterGates = (status: string): GateResult[] => gates.filter((gate) => gate.status === status);
    const problems = [...filterGates('failed'), ...filterGates('flagged')].map(
      (gate) => `${gate.name} ${gate.status}: ${truncateSummary(gate.summary)}`,
    );
    return gates.length > 0
      ? [[task.id, names(filterGates('passed')), names(filterGates('not_checked')), problems.join(' ')]]
      : [];
  });
  return formatSection('Gates', formatTable(['Task', 'Passed', 'Not checked', 'Failed or flagged'], rows));
}

function formatDecisions(plan: Plan, tasks: readonly Task[]): string {
  const formatWaiver = (scope: string, { gate, finding, reason }: Waiver): string =>
    `${scope}: ${finding ? 'a finding of ' : ''}${escapeText(gate)} was waived: ${escapeText(reason)}`;
  const listTaskDecisions = (task: Task): string[] => {
    const approval = task.approval ? `approved by ${task.approval.by === 'person' ? 'a person' : 'policy'}. ` : '';
    const decided = approval || task.status === 'merged' || task.status === 'rejected';
    const waivers = task.waivers.map((waiver) => formatWaiver(formatTaskName(task), waiver));
    return decided ? [...waivers, `${formatTaskName(task)}: ${approval}${escapeText(task.reason)}`] : waivers;
  };
  const items = [
    ...plan.waivers.map((waiver) => formatWaiver('The whole plan', waiver)),
    ...tasks.flatMap(listTaskDecisions),
  ];
  return formatSection('Merge decisions', formatBulletList(items));
}

async function formatFindings(storeDir: string, tasks: readonly Task[]): Promise<string> {
  const parts: string[] = [];
  for (const task of tasks) {
    const attempt = getLastAttempt(task);
    if (task.status !== 'done' || !attempt) continue;
    const found = (await readRecordText(storeDir, attempt.record, 'report')) || attempt.result?.summary;
    const body = found ? formatCodeBlock(truncateMiddle(found, MAX_FINDING_LENGTH)) : 'Its report is no longer stored.';
    parts.push(`### ${escapeText(task.id)} (${escapeText(task.role)})`, body);
  }
  return formatSection('Findings', ...parts);
}

/** A plan's outcome as Markdown, the most important part first. It also serves as a pull request's body. */
export async function buildPlanReport(storeDir: string, rawPlan: Plan, rawTasks: readonly Task[]): Promise<string> {
  // Masked first, since a secret that has been escaped or truncated would not be recognised.
  const [plan, tasks] = await maskSecretsDeep([rawPlan, rawTasks] as const);
  const report = joinBlocks(
    `# Plan ${escapeText(plan.id)}`,
    formatOverview(plan, tasks),
    formatDelivered(tasks),
    formatUnresolved(plan, tasks),
    formatReview(plan),
    formatTaskTable(plan, tasks),
    formatGateTable(tasks),
    formatDecisions(plan, tasks),
    await formatFindings(storeDir, tasks),
  );
  return `${report}\n`;
}

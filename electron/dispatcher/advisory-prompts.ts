import type { Change } from '#shared/domain/change.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { VERDICT_FORMAT } from '#shared/domain/review-result.ts';
import { findCandidate, getCandidate, getLastAttempt, type Task } from '#shared/domain/task.ts';
import { formatBullets, joinSections, truncate } from '#shared/util/text.ts';
import { DIFF_ARGUMENTS } from '#electron/platform/git/diff.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { WorkspaceContext } from './context.ts';
import { CONTEXT_BUDGET, truncateToBudget } from './prompt.ts';

const DIFF_BUDGET = 60_000;

/** A read-only agent may have no shell to ask git with. */
async function buildDiffSection({ repository }: WorkspaceContext, { base, head }: Change): Promise<string> {
  const patch = await readGitOutput(repository.root, [...DIFF_ARGUMENTS, '--stat', '--patch', base, head]);
  if (!patch) return '';
  const shown = truncate(await maskSecrets(patch.slice(0, DIFF_BUDGET * 2)), DIFF_BUDGET);
  return joinSections(
    '### The change',
    'The working tree has it applied, unless it contains a secret. A long diff is truncated here.',
    `~~~~diff\n${shown}\n~~~~`,
  );
}

function formatPrompt(goal: string, context: string, current: string, criteria: string): string {
  return joinSections(
    '## Original User Request',
    goal,
    '## Context Pack',
    context,
    '## Current Task',
    current,
    '## Acceptance Criteria',
    criteria,
  );
}

export async function buildAcceptancePrompt(context: WorkspaceContext, task: Task, report: string): Promise<string> {
  return formatPrompt(
    context.registry.getPlan(task.planId).goal,
    joinSections(
      `### What ${task.role} claims`,
      truncate(report, CONTEXT_BUDGET),
      await buildDiffSection(context, getCandidate(task)),
    ),
    `Judge from the files, not from the claim, whether this task meets each sentence below.\n\nThe task: ${task.spec.scope}`,
    joinSections(formatBullets(task.spec.acceptance ?? []), VERDICT_FORMAT),
  );
}

export async function buildAdvicePrompt(context: WorkspaceContext, task: Task): Promise<string> {
  const candidate = findCandidate(task);
  return formatPrompt(
    context.registry.getPlan(task.planId).goal,
    joinSections(
      '### The gate failures',
      task.feedback?.text,
      candidate && (await buildDiffSection(context, candidate)),
    ),
    `${task.role} has failed this task's gates twice, and has one attempt left. Find the cause and advise it.\n\nThe task: ${task.spec.scope}`,
    'Your advice names the cause and the steps that fix it, in under 300 words.',
  );
}

export async function buildReviewPrompt(
  context: WorkspaceContext,
  plan: Plan,
  tasks: readonly Task[],
  combined: Change,
): Promise<string> {
  const taskSummaries = tasks.map(
    (task) =>
      `### ${task.id} (${task.role}, ${task.status})\n${task.spec.scope}\n\nIts claim: ${getLastAttempt(task)?.result?.summary ?? 'none'}`,
  );
  return formatPrompt(
    plan.goal,
    joinSections(...truncateToBudget(taskSummaries, CONTEXT_BUDGET * 2), await buildDiffSection(context, combined)),
    'Review the combined result of these tasks. Look for contradictions between tasks and for drift from the request.',
    VERDICT_FORMAT,
  );
}

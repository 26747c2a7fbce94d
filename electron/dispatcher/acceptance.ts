import type { GateResult } from '#shared/domain/gate.ts';
import { parseReviewResult } from '#shared/domain/review-result.ts';
import { getCandidate, type Task } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { getFirstLine, pluralize } from '#shared/util/text.ts';
import { runAdvisoryAgent } from './advisory-agent.ts';
import { buildAcceptancePrompt } from './advisory-prompts.ts';
import { usesCommandAgent } from './assignment.ts';
import type { AgentContext } from './context.ts';

const name = 'acceptance';

/** A `reviewer` task that found blockers has done its job, but a person must see them before anything is merged by policy. */
function flagReportedBlockers(task: Task, report: string): GateResult | null {
  const blockers = task.role === 'reviewer' ? (parseReviewResult(report)?.blockers ?? []) : [];
  if (blockers.length === 0) return null;
  const summary = `It found ${pluralize(blockers.length, 'blocker')}: ${getFirstLine(blockers[0] ?? '')}`;
  return { name, status: 'flagged', summary, findings: blockers.map((message) => ({ message })) };
}

/** `reviewer`'s opinion on the acceptance sentences. It can return or flag a task, and never replaces a command. */
export async function evaluateAcceptanceGate(
  context: AgentContext,
  task: Task,
  report: string,
  signal: AbortSignal,
): Promise<GateResult> {
  const reportedBlockers = flagReportedBlockers(task, report);
  if (reportedBlockers) return reportedBlockers;
  if (!task.spec.acceptance?.length)
    return { name, status: 'not_checked', summary: 'The task has no acceptance sentences.' };
  const startedAt = Date.now();
  const createNoVerdictResult = (summary: string): GateResult => ({
    name,
    // A script is not expected to give a verdict; a model's missing verdict needs a person's review.
    status: usesCommandAgent(context.settings.trusted, 'reviewer') ? 'not_checked' : 'flagged',
    summary,
  });
  try {
    await context.settings.requireTrust();
    const { answer } = await runAdvisoryAgent(context, {
      planId: task.planId,
      key: task.key,
      purpose: 'acceptance',
      role: 'reviewer',
      prompt: await buildAcceptancePrompt(context, task, report),
      commit: getCandidate(task).head,
      signal,
    });
    const review = parseReviewResult(answer);
    if (!review) return createNoVerdictResult('reviewer gave no verdict.');
    const timing = { startedAt, durationMs: Date.now() - startedAt };
    if (review.blockers.length === 0)
      return { name, status: 'passed', summary: 'reviewer finds the sentences met.', ...timing };
    const summary = `reviewer found ${pluralize(review.blockers.length, 'blocker')}: ${getFirstLine(review.blockers[0] ?? '')}`;
    return { name, status: 'failed', summary, findings: review.blockers.map((message) => ({ message })), ...timing };
  } catch (error) {
    signal.throwIfAborted();
    return createNoVerdictResult(`Cannot run reviewer. ${getErrorMessage(error)}`);
  }
}

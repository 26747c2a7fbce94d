import { createPlanEvent } from '#shared/domain/event-factories.ts';
import type { Plan, PlanReview } from '#shared/domain/plan.ts';
import { parseReviewResult } from '#shared/domain/review-result.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import { isAccepted, listWithParents } from '#shared/domain/task-graph.ts';
import { findCandidate, getCandidate, type Task } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { getFirstLine, pluralize } from '#shared/util/text.ts';
import { combineCandidates } from '#electron/gates/combination.ts';
import { createScratchCommit } from '#electron/platform/git/commit.ts';
import { getBranchTip } from '#electron/platform/git/refs.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { runAdvisoryAgent } from './advisory-agent.ts';
import { buildReviewPrompt } from './advisory-prompts.ts';
import type { AgentContext } from './context.ts';

function hashChangeSet(tasks: readonly Task[]): string {
  const delivered = tasks.filter((task) => isAccepted(task) || task.status === 'merged');
  return hashStrings(...delivered.map((task) => `${task.key} ${findCandidate(task)?.hash}`)).slice(0, 16);
}

/** A review is due while a decision is still open and the reviewer has not read exactly these changes. */
export function isReviewDue(plan: Plan, tasks: readonly Task[]): boolean {
  return (
    plan.wantsReview &&
    tasks.some(({ status }) => status === 'verified') &&
    plan.review?.changeSetHash !== hashChangeSet(tasks)
  );
}

async function requestReview(
  context: AgentContext,
  plan: Plan,
  tasks: Task[],
  signal: AbortSignal,
): Promise<Omit<PlanReview, 'changeSetHash'>> {
  const { root } = context.repository;
  const tip = await getBranchTip(root, plan.target);
  // Where changes conflict, the reviewer reads those that fit; the queue dequeues the others.
  const { tree } = await combineCandidates(
    context.repository,
    listWithParents(context.registry.state.tasks, tasks.filter(isAccepted)).map(getCandidate),
    tip,
  );
  const commit = await createScratchCommit(root, tree, tip.commit);
  const prompt = await buildReviewPrompt(context, plan, tasks, { base: tip.commit, head: commit });
  const { answer, consultation } = await runAdvisoryAgent(context, {
    planId: plan.id,
    purpose: 'review',
    role: 'reviewer',
    prompt,
    commit,
    signal,
  });
  const review = parseReviewResult(answer) ?? {
    blockers: ['reviewer gave no verdict.'],
    summary: getFirstLine(answer),
  };
  return { ...review, record: consultation.record };
}

/** `reviewer` reads the plan's combined result against its goal. A review that fails counts as a blocker. */
export async function reviewPlan(context: AgentContext, planId: string, signal: AbortSignal): Promise<void> {
  const tasks = listPlanTasks(context.registry.state, planId);
  const review = await requestReview(context, context.registry.getPlan(planId), tasks, signal).catch(
    (error: unknown) => ({
      blockers: [`The review could not be made. ${getErrorMessage(error)}`],
      summary: '',
      record: null,
    }),
  );
  signal.throwIfAborted();
  const message =
    review.blockers.length > 0
      ? `The plan's review has ${pluralize(review.blockers.length, 'blocker')}: ${review.blockers.join(' ')}`
      : "The plan's review is okay.";
  context.registry.appendEvents(
    createPlanEvent(context.registry.getPlan(planId), 'gate.plan_reviewed', message, {
      review: { ...review, changeSetHash: hashChangeSet(tasks) },
    }),
  );
}

import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import { validatePlan } from '#shared/contracts/validate.ts';
import { formatViolation, sortByTaskOrder } from '#shared/contracts/violations.ts';
import type { Draft, ReviewResult } from '#shared/domain/planning.ts';
import { parseReviewResult } from '#shared/domain/review-result.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatSentence } from '#shared/util/text.ts';
import { loadRoles } from '#electron/project/roles/roles.ts';
import type { DraftStore } from '#electron/registry/draft-store.ts';
import { checkPlan } from '../check.ts';
import type { PlanningContext } from '../context.ts';
import { appendPlanningEvent } from '../planning-events.ts';
import { findMissingBounds, readPlannerAnswer, type PlannerAnswer } from './answer.ts';
import {
  buildCritiquePrompt,
  buildPlannerPrompt,
  formatPlanAsMarkdown,
  type PlannerInput,
  type RevisionRequest,
} from './prompts.ts';

const MAX_ATTEMPT_COUNT = 3;
const MAX_LISTED_VIOLATIONS = 20;

export interface Planning {
  context: PlanningContext;
  store: DraftStore;
  /** Names the draft, and the plan that it will become. */
  id: string;
  signal: AbortSignal;
}

type DraftResult = { plan: OrchestrationPlan } | { question: string } | { violations: string[]; written: unknown };

async function runPlanningAgent(
  planning: Planning,
  role: 'planner' | 'reviewer',
  prompt: string,
  statusMessage: string,
): Promise<string> {
  const { context, store, id, signal } = planning;
  signal.throwIfAborted();
  await store.update(id, () => ({ note: statusMessage }));
  const purpose = role === 'planner' ? 'plan' : 'critique';
  const { answer, consultation } = await context.runAdvisoryAgent({ planId: id, purpose, role, prompt, signal });
  await store.update(id, ({ consultations }) => ({ consultations: [...consultations, consultation] }));
  return answer;
}

async function validateAnswer(
  { context, id }: Planning,
  { goal, mayAsk }: PlannerInput,
  answer: PlannerAnswer,
): Promise<DraftResult> {
  if ('error' in answer) return { violations: [answer.error], written: null };
  if ('question' in answer)
    return mayAsk ? answer : { violations: ['no further question may be asked'], written: null };
  const written = { schemaVersion: '1.0.0', planId: id, goal, tasks: answer.tasks };
  const { plan, violations: checkViolations } = await checkPlan(context, written, context.repository.root);
  const wellFormed = validatePlan(written).value;
  const all = sortByTaskOrder([...checkViolations, ...(wellFormed ? findMissingBounds(wellFormed) : [])]);
  const violations = all.slice(0, MAX_LISTED_VIOLATIONS).map(formatViolation);
  return plan && violations.length === 0 ? { plan } : { violations, written };
}

/** Asks the planner, and sends an invalid draft back with its violations. */
async function draftPlan(
  planning: Planning,
  input: PlannerInput,
  revision: RevisionRequest | null,
): Promise<DraftResult> {
  let revisionRequest = revision;
  for (let attemptCount = 1; ; attemptCount++) {
    const statusMessage = revisionRequest
      ? 'The planner is revising its draft.'
      : 'The planner is reading the repository.';
    const answer = await runPlanningAgent(
      planning,
      'planner',
      buildPlannerPrompt(input, revisionRequest),
      statusMessage,
    );
    const drafted = await validateAnswer(planning, input, readPlannerAnswer(answer));
    if (!('violations' in drafted) || attemptCount === MAX_ATTEMPT_COUNT) return drafted;
    await appendPlanningEvent(
      planning.context,
      planning.id,
      `The draft was returned to the planner: ${formatSentence(drafted.violations.join('; '))}`,
    );
    revisionRequest = { answer, heading: 'Why that is not a valid plan', violations: drafted.violations };
  }
}

/** Puts the plan on the draft, and then the result of its review. */
async function critiquePlan(planning: Planning, input: PlannerInput, plan: OrchestrationPlan): Promise<ReviewResult> {
  const { context, store, id } = planning;
  await store.update(id, () => ({ plan, critique: null }));
  await appendPlanningEvent(
    context,
    id,
    `The planner drafted: ${plan.tasks.map((task) => `${task.id} (${task.role})`).join(', ')}.`,
  );
  const answer = await runPlanningAgent(
    planning,
    'reviewer',
    buildCritiquePrompt(input, plan),
    'The reviewer is reading the draft.',
  );
  const reviewResult = parseReviewResult(answer);
  if (!reviewResult) throw new UserError('The reviewer gave no verdict.');
  await store.update(id, () => ({ critique: reviewResult }));
  const finding = reviewResult.blockers.length > 0 ? `has blockers: ${reviewResult.blockers.join(' ')}` : 'is okay.';
  await appendPlanningEvent(context, id, `The reviewer says that the draft ${finding}`);
  return reviewResult;
}

/** Reviews `plan` and revises it once for the reviewer's blockers. Returns a message if a step did not finish. */
async function reviewAndRevisePlan(
  planning: Planning,
  input: PlannerInput,
  plan: OrchestrationPlan,
): Promise<string | null> {
  try {
    const { blockers } = await critiquePlan(planning, input, plan);
    if (blockers.length === 0) return null;
    const revision = { answer: formatPlanAsMarkdown(plan), heading: "The reviewer's blockers", violations: blockers };
    const revised = await draftPlan(planning, { ...input, mayAsk: false }, revision);
    if (!('plan' in revised)) return "The planner's revision was not valid, so this is its first draft.";
    await critiquePlan(planning, input, revised.plan);
    return null;
  } catch (error) {
    // A valid plan is worth keeping even when its review could not be finished.
    if (!(error instanceof UserError) || planning.signal.aborted) throw error;
    return `The draft's review was not finished. ${error.message}`;
  }
}

/** Takes a draft from its goal to a critiqued plan, a question or a failure, and returns that last change. */
export async function runPlanner(planning: Planning, mayAsk: boolean): Promise<Partial<Draft>> {
  const { context, store, id } = planning;
  const [roles, { effective }] = await Promise.all([loadRoles(context.repository.root), context.settings.read()]);
  const input = { goal: store.get(id).goal, mayAsk, roles, testCommand: effective.test };
  const drafted = await draftPlan(planning, input, null);
  if ('question' in drafted) return { state: 'question', note: drafted.question };
  if ('plan' in drafted) return { state: 'editing', note: await reviewAndRevisePlan(planning, input, drafted.plan) };
  const note = `The planner gave no valid plan in ${MAX_ATTEMPT_COUNT} tries: ${formatSentence(drafted.violations.join('; '))} Fix the draft, or reword the goal.`;
  return { state: 'failed', note, plan: drafted.written };
}

import { isDeepStrictEqual } from 'node:util';
import { isRecord, quoteValue } from '#shared/contracts/shape.ts';
import type { Draft, DuplicateDecisions } from '#shared/domain/planning.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import { createDraft, PLANNER_INTERRUPTED_MESSAGE, type DraftStore } from '#electron/registry/draft-store.ts';
import { loadIncludedSecrets } from '#electron/workspaces/included-files.ts';
import type { PlanningContext } from './context.ts';
import { classifyIntent } from './intent.ts';
import { appendPlanningEvent } from './planning-events.ts';
import { reservePlanId } from './plan-id.ts';
import { runPlanner } from './planner/run.ts';
import { createSingleTaskPlan } from './single-task.ts';

function getTextField(plan: unknown, name: 'goal' | 'planId'): string {
  const value = isRecord(plan) && plan[name];
  return typeof value === 'string' ? value : '';
}

function requireText(text: string, fieldName: string): string {
  if (text.trim() === '') throw new UserError(`The ${fieldName} is empty. Write a sentence or two.`);
  if (text.length <= LIMITS.descriptionLength) return text.trim();
  throw new UserError(`The ${fieldName} is over ${LIMITS.descriptionLength} characters. Shorten it.`);
}

/** Plans that have not been launched, and the planners at work on them. */
export class Drafts {
  readonly context: PlanningContext;
  readonly #planners = new Map<string, { stop: AbortController; finished: Promise<void> }>();
  #isClosed = false;

  constructor(context: PlanningContext) {
    this.context = context;
  }

  get #store(): Promise<DraftStore> {
    return this.context.draftStore.load();
  }

  async list(): Promise<Draft[]> {
    return (await this.#store).list();
  }

  async get(id: string): Promise<Draft> {
    return (await this.#store).get(id);
  }

  /**
   * Finds the draft that `plan` was created from: by `draftId`, or by its id for a planner's draft that was saved to a
   * file. `isUsedUp` is false if that file differs from the draft, which may have edits of its own.
   */
  async findSourceDraft(plan: unknown, draftId?: string): Promise<{ draft: Draft; isUsedUp: boolean } | null> {
    const draft = (await this.list()).find(({ id }) => id === (draftId ?? getTextField(plan, 'planId')));
    if (!draft || (draftId === undefined && draft.source !== 'planner')) return null;
    return { draft, isUsedUp: draftId !== undefined || isDeepStrictEqual(draft.plan, plan) };
  }

  async add(plan: unknown, source: Draft['source']): Promise<Draft> {
    await loadIncludedSecrets(this.context.repository.root);
    const goal = getTextField(plan, 'goal');
    const id = await reservePlanId(this.context, getTextField(plan, 'planId') || goal || 'draft');
    return (await this.#store).add(createDraft({ id, goal, source, plan }));
  }

  /** A draft that a model has written to stays marked as such. */
  async edit(id: string, plan: unknown, editor: 'user' | 'mcp'): Promise<Draft> {
    await loadIncludedSecrets(this.context.repository.root);
    return (await this.#store).update(id, ({ state, goal, source }) => {
      if (state === 'planning')
        throw new UserError(`The planner is still running for ${quoteValue(id)}. Wait, or discard it.`, {
          code: 'planner_running',
        });
      const edited = { plan, goal: getTextField(plan, 'goal') || goal, source: editor === 'mcp' ? editor : source };
      return { ...edited, state: 'editing', note: null };
    });
  }

  /** Adds `decisions` to those of the draft `id`, replacing any with the same key. */
  async decideDuplicates(id: string, decisions: DuplicateDecisions): Promise<Draft> {
    return (await this.#store).update(id, ({ duplicateDecisions }) => ({
      duplicateDecisions: { ...duplicateDecisions, ...decisions },
    }));
  }

  async createFromGoal(input: string): Promise<Draft> {
    const context = this.context;
    await loadIncludedSecrets(context.repository.root);
    const goal = await maskSecrets(requireText(input, 'goal'));
    const intent = classifyIntent(goal);
    if (!intent.trivial) await context.settings.requireTrust();
    const plan = intent.trivial ? await createSingleTaskPlan(context, { scope: goal }) : null;
    const id = plan?.planId ?? (await reservePlanId(context, goal));
    await appendPlanningEvent(context, id, intent.reason);
    const store = await this.#store;
    if (plan) return store.add(createDraft({ id, goal, intent, plan, source: 'user' }));
    const draft = await store.add(createDraft({ id, goal, intent, source: 'planner', state: 'planning' }));
    this.#startPlanner(store, id, null);
    return draft;
  }

  async answer(id: string, input: string): Promise<Draft> {
    const answer = await maskSecrets(requireText(input, 'answer'));
    await this.context.settings.requireTrust();
    const store = await this.#store;
    const draft = await store.update(id, ({ state, note, goal }) => {
      if (state !== 'question')
        throw new UserError(`The planner has no open question about ${quoteValue(id)}.`, { code: 'no_open_question' });
      // The answer is part of the request from here on, so every agent of the plan is told.
      return { state: 'planning', note: null, goal: `${goal}\n\nQuestion: ${note}\nAnswer: ${answer}` };
    });
    this.#startPlanner(store, id, answer);
    return draft;
  }

  async waitForPlanner(id: string): Promise<Draft> {
    await this.#planners.get(id)?.finished;
    return this.get(id);
  }

  async remove(id: string): Promise<void> {
    await this.#stopPlanner(id);
    await (await this.#store).remove(id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#planners.keys()].map((id) => this.#stopPlanner(id)));
    await (await this.#store).waitForWrites();
  }

  async #stopPlanner(id: string): Promise<void> {
    const planner = this.#planners.get(id);
    planner?.stop.abort();
    await planner?.finished.catch(() => undefined);
  }

  #startPlanner(store: DraftStore, id: string, answer: string | null): void {
    const stop = new AbortController();
    if (this.#isClosed) stop.abort();
    const finished = this.#plan(store, id, answer, stop.signal).finally(() => {
      if (this.#planners.get(id)?.stop === stop) this.#planners.delete(id);
    });
    // Only a failed write gets here. Whoever waits in `waitForPlanner` gets the error.
    finished.catch(() => undefined);
    this.#planners.set(id, { stop, finished });
  }

  async #plan(store: DraftStore, id: string, answer: string | null, signal: AbortSignal): Promise<void> {
    const context = this.context;
    if (answer !== null) await appendPlanningEvent(context, id, `The user answered the planner: ${answer}`);
    const outcome = await runPlanner({ context, store, id, signal }, answer === null).catch(
      (error: unknown): Partial<Draft> => ({
        state: 'failed',
        note: signal.aborted ? PLANNER_INTERRUPTED_MESSAGE : getErrorMessage(error),
      }),
    );
    await store.update(id, () => outcome);
    if (!outcome.note || signal.aborted) return;
    await appendPlanningEvent(
      context,
      id,
      outcome.state === 'question' ? `The planner asks: ${outcome.note}` : outcome.note,
    );
  }
}

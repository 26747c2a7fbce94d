import { isRestoreEvent } from '#shared/domain/cancellation.ts';
import type { JournalEvent, NewEvent } from '#shared/domain/events.ts';
import { applyEvent, createEmptyState, type State } from '#shared/domain/state.ts';
import { canTransition } from '#shared/domain/task-status.ts';

function copyEntry<Value>(from: Map<string, Value>, into: Map<string, Value>, id: string | undefined): void {
  const value = id === undefined || into.has(id) ? undefined : from.get(id);
  if (id !== undefined && value) into.set(id, value);
}

function validateEvent(scratchState: State, event: NewEvent): string | undefined {
  if (event.type === 'plan.launched') {
    if (scratchState.plans.has(event.plan.id))
      throw new Error(`Plan ${JSON.stringify(event.plan.id)} is already launched.`);
    return event.plan.id;
  }
  if (event.key === undefined) return event.planId;
  const task = scratchState.tasks.get(event.key);
  if (!task) throw new Error(`There is no task ${JSON.stringify(event.key)}.`);
  if ('to' in event && !canTransition(task.status, event.to) && !isRestoreEvent(task, event)) {
    throw new Error(`Task ${JSON.stringify(event.key)} cannot transition from ${task.status} to ${event.to}.`);
  }
  return task.planId;
}

/**
 * Applies `batch` to a copy of the records that it names, and returns it with `seq` and `at` set. Throws if any event
 * is invalid. A log event may name a plan that is still a draft.
 */
export function validateEventBatch(state: State, batch: readonly NewEvent[], at: number): JournalEvent[] {
  const scratchState = createEmptyState();
  return batch.map((event, index) => {
    copyEntry(state.plans, scratchState.plans, event.type === 'plan.launched' ? event.plan.id : event.planId);
    copyEntry(state.tasks, scratchState.tasks, event.key);
    const planId = validateEvent(scratchState, event);
    const lastAttempt =
      event.type === 'attempt.started' ? event.attempt : scratchState.tasks.get(event.key ?? '')?.attempts.at(-1);
    const stamped = {
      seq: state.seq + index + 1,
      at,
      ...event,
      planId,
      attemptNumber: lastAttempt?.number,
    } as JournalEvent;
    applyEvent(scratchState, stamped);
    return stamped;
  });
}

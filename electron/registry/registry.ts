import { createLogEvent } from '#shared/domain/event-factories.ts';
import type { JournalEvent, NewEvent } from '#shared/domain/events.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { applyEvent, type State } from '#shared/domain/state.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { createCheckpointWriter } from './checkpoint-writer.ts';
import { validateEventBatch } from './event-validation.ts';
import { FORMAT } from './formats.ts';
import { openHistory, type History } from './history.ts';
import { openJournal } from './journal-writer.ts';
import { createOpenIndex, type OpenIndex } from './open-index.ts';
import { checkFormat, loadState } from './read-state.ts';
import { Sealer } from './sealer.ts';

type Listener = (events: JournalEvent[]) => void;

export interface Registry extends OpenIndex {
  state: State;
  /** Throws a `UserError` if there is no such task. */
  getTask(key: TaskKey): Task;
  /** Throws a `UserError` if there is no such plan. */
  getPlan(planId: string): Plan;
  /** All of the events are on the disk and in `state` when this returns, or none is and it throws. */
  appendEvents(...events: NewEvent[]): void;
  /** Batches arrive in the journal's order, even when a listener appends events. */
  subscribe(listener: Listener): () => void;
  history: Pick<History, 'search' | 'listPlanEntries'>;
  close(): Promise<void>;
}

function throwNotFound(name: string): never {
  throw new UserError(`There is no ${name}. "jefe status" lists them.`, { code: 'not_found' });
}

/** The caller must own the repository. */
export async function openRegistry(storeDir: string): Promise<Registry> {
  const start = await checkFormat(storeDir);
  if (start && start.format !== FORMAT) {
    const { upgradeJournal } = await import('./journal-upgrade.ts');
    await upgradeJournal(storeDir, start);
  }
  const sealer = new Sealer(storeDir);
  const { state, end, checkpointOffset } = await loadState(storeDir, (record) => sealer.unseal(record));
  const journal = await openJournal(storeDir, end);
  const checkpoints = createCheckpointWriter(storeDir, state, checkpointOffset, sealer);
  const history = openHistory(storeDir, () => journal.getPosition().offset);
  const { updateIndex, ...openIndex } = createOpenIndex(state);
  const listeners = new Set<Listener>([updateIndex]);
  const pendingBatches: JournalEvent[][] = [];
  let closing: Promise<void> | null = null;

  function notifyListeners(events: JournalEvent[]): void {
    if (pendingBatches.push(events) > 1) return;
    try {
      for (const batch of pendingBatches) for (const listener of listeners) listener(batch);
    } finally {
      pendingBatches.length = 0;
    }
  }

  function appendEvents(...batch: NewEvent[]): void {
    if (closing) throw new Error('The registry is closed.');
    if (batch.length === 0) return;
    const sealedEvents = validateEventBatch(state, batch, Date.now()).map((event) => sealer.seal(event));
    const line = `${JSON.stringify(sealedEvents)}\n`;
    journal.append(line, state.seq + batch.length);
    // What takes effect is what was written, so a restart arrives at the very same state.
    const events = (JSON.parse(line) as JournalEvent[]).map((event) => sealer.unseal(event));
    for (const event of events) applyEvent(state, event);
    checkpoints.writeIfDue(journal.getPosition());
    history.scheduleSave();
    notifyListeners(events);
  }

  async function close(): Promise<void> {
    journal.close();
    await Promise.all([checkpoints.waitUntilIdle(), history.close()]);
  }

  if (journal.tornLineFile) {
    const message = `The journal's last line was unfinished, so Jefe set it aside as ${journal.tornLineFile}.`;
    appendEvents(createLogEvent('plan.journal_repaired', message));
  }
  checkpoints.writeIfDue(journal.getPosition());
  return {
    ...openIndex,
    state,
    getTask: (key) => state.tasks.get(key) ?? throwNotFound(`task ${key}`),
    getPlan: (planId) => state.plans.get(planId) ?? throwNotFound(`plan ${planId}`),
    appendEvents,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    history,
    close: () => (closing ??= close()),
  };
}

import { statSync } from 'node:fs';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import type { TraceEntry } from '#shared/domain/events.ts';
import type { HistoryFunctions, JournalExtent, TraceQuery } from './history-protocol.ts';
import { takeHistoryThread, type HistoryThread } from './history-thread.ts';
import { getDatabasePath } from './store-files.ts';

const SAVE_DELAY_MS = 5_000;
const PAGE_SIZE = 5_000;

/** sql.js reads and writes a database whole, so a large one is saved less often. */
const LARGE_BYTES = 16 * 1024 * 1024;
const LARGE_SAVE_INTERVAL_MS = 10 * 60_000;

export interface History {
  /** Newest first. Reflects every event recorded before the call. */
  search(query: TraceQuery): Promise<TraceEntry[]>;
  /** Oldest first. */
  listPlanEntries(planId: string, after?: number): Promise<TraceEntry[]>;
  scheduleSave(): void;
  close(): Promise<void>;
}

function isSaveDue(storeDir: string): boolean {
  const saved = statSync(getDatabasePath(storeDir), { throwIfNoEntry: false });
  return !saved || saved.size < LARGE_BYTES || Date.now() - saved.mtimeMs > LARGE_SAVE_INTERVAL_MS;
}

/** The sql.js registry, in a thread that starts with the first event or search. */
export function openHistory(storeDir: string, getJournalEnd: () => number): History {
  let thread: HistoryThread | null = null;
  let timer: NodeJS.Timeout | null = null;
  let closed = false;

  function getWorker(): HistoryFunctions {
    if (!thread || thread.rpc.$closed) thread = takeHistoryThread();
    return thread.rpc;
  }

  const getJournal = (): JournalExtent => ({ storeDir, end: getJournalEnd() });

  // A failed save loses nothing: the journal has every event, and the next search reports the error.
  const ignoreError = (): void => undefined;

  function save(): void {
    timer = null;
    if (isSaveDue(storeDir)) getWorker().saveHistory(getJournal()).catch(ignoreError);
  }

  async function search(query: TraceQuery): Promise<TraceEntry[]> {
    if (closed)
      throw new UserError(`Cannot search the history in ${storeDir}: the repository was closed. Open it again.`, {
        code: 'repository_closed',
      });
    return getWorker()
      .searchHistory(getJournal(), query)
      .catch((cause: unknown) => {
        throw new UserError(getErrorMessage(cause), { cause, code: 'history_unreadable' });
      });
  }

  return {
    search,
    async listPlanEntries(planId, after) {
      const entries: TraceEntry[] = [];
      for (;;) {
        const page = await search({ planId, after, before: entries.at(-1)?.seq, limit: PAGE_SIZE });
        entries.push(...page);
        if (page.length < PAGE_SIZE) return entries.reverse();
      }
    },
    scheduleSave() {
      if (timer) return;
      // Starting now, in the background, leaves a short command little to wait for when it closes.
      if (!thread) save();
      timer = setTimeout(save, SAVE_DELAY_MS).unref();
    },
    async close() {
      closed = true;
      if (timer) clearTimeout(timer);
      if (thread && isSaveDue(storeDir)) await getWorker().closeHistory(getJournal()).catch(ignoreError);
      thread?.terminate();
    },
  };
}

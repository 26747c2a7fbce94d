import type * as z from 'zod';
import type { traceQuerySchema } from '#shared/api/history.ts';
import type { TraceEntry } from '#shared/domain/events.ts';

export type TraceQuery = z.output<typeof traceQuerySchema>;

/** A journal, and the offset up to which its owner has synced it. */
export interface JournalExtent {
  storeDir: string;
  end: number;
}

/** The functions of the history worker. Calls run one at a time, and each first indexes the journal up to `end`. */
export interface HistoryFunctions {
  searchHistory(journal: JournalExtent, query: TraceQuery): Promise<TraceEntry[]>;
  saveHistory(journal: JournalExtent): Promise<void>;
  /** Like `saveHistory`, but limits the time that this call and earlier ones may spend on indexing. */
  closeHistory(journal: JournalExtent): Promise<void>;
}

import * as z from 'zod';
import type { TranscriptEntry } from '../domain/agent.ts';
import { TOPICS } from '../domain/event-codes.ts';
import type { TraceEntry } from '../domain/events.ts';
import { planIdInput, procedure, repoInput, returns } from './base.ts';

export const TRACE_FORMATS = ['markdown', 'json', 'csv', 'chrome'] as const;

export const traceQuerySchema = z.object({
  text: z.string().optional(),
  planId: z.string().optional(),
  key: z.string().optional(),
  role: z.string().optional(),
  topics: z.array(z.enum(TOPICS)).optional(),
  /** Bounds on `seq`, both exclusive. */
  after: z.int().optional(),
  before: z.int().optional(),
  limit: z.int().min(1).max(5_000).default(200),
});

export const trace = {
  /** One plan's whole trace, oldest first. */
  plan: procedure.input(planIdInput.extend({ after: z.int().optional() })).output(returns<TraceEntry[]>()),
  /** All history, newest first. */
  search: procedure.input(repoInput.extend(traceQuerySchema.shape)).output(returns<TraceEntry[]>()),
  export: procedure
    .input(planIdInput.extend({ format: z.enum(TRACE_FORMATS) }))
    .output(returns<{ fileName: string; content: string }>()),
};

/** Positions are byte offsets into the stored file. */
export interface Page<Content> {
  content: Content;
  start: number;
  end: number;
  size: number;
}

const recordInput = repoInput.extend({ id: z.string().regex(/^[\w-]+$/) });
/** The page that starts at `after`, or ends at `before`; with neither, the last page. */
const pageInput = recordInput.extend({ after: z.int().min(0).optional(), before: z.int().min(0).optional() });

export const records = {
  /** Empty when there is none. */
  text: procedure.input(recordInput.extend({ part: z.enum(['prompt', 'report']) })).output(returns<string>()),
  transcript: procedure.input(pageInput).output(returns<Page<TranscriptEntry[]>>()),
  searchTranscript: procedure
    .input(recordInput.extend({ text: z.string().min(1) }))
    .output(returns<{ matches: { offset: number; entry: TranscriptEntry }[]; more: boolean }>()),
  log: procedure.input(pageInput).output(returns<Page<string>>()),
};

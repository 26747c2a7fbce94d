import type { Page } from '#shared/api/history.ts';
import type { TranscriptEntry } from '#shared/domain/agent.ts';

type Entry<Type extends TranscriptEntry['type']> = Extract<TranscriptEntry, { type: Type }>;

/** A call and its result share a row. Either may be on a page that is not loaded. */
export interface ToolRow {
  key: string;
  type: 'tool';
  call?: Entry<'tool_call'>;
  result?: Entry<'tool_result'>;
}

export type TranscriptRow = ToolRow | (Entry<'text' | 'notice' | 'message'> & { key: string });

export function buildTranscriptRows(pages: readonly Page<TranscriptEntry[]>[]): TranscriptRow[] {
  const rows: TranscriptRow[] = [];
  const unanswered = new Map<string, ToolRow>();
  for (const { start, content } of pages) {
    for (const [index, entry] of content.entries()) {
      const key = `${start} ${index}`;
      if (entry.type === 'tool_call') {
        const row: ToolRow = { key, type: 'tool', call: entry };
        unanswered.set(entry.id, row);
        rows.push(row);
      } else if (entry.type === 'tool_result') {
        const row = unanswered.get(entry.id);
        unanswered.delete(entry.id);
        if (row) row.result = entry;
        else rows.push({ key, type: 'tool', result: entry });
      } else if ('text' in entry) {
        rows.push({ ...entry, key });
      }
    }
  }
  return rows;
}

/** A tool's input is usually a JSON object, in which a file or a script would be one long line of escapes. */
export function formatToolInput(input: string): string {
  let fields: unknown;
  try {
    fields = JSON.parse(input);
  } catch {
    return input;
  }
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) return input;
  const lines = Object.entries(fields).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
    return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
  });
  return lines.join('\n');
}

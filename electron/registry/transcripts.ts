import type { Page } from '#shared/api/history.ts';
import { getSearchableText, type AgentEvent, type TranscriptEntry } from '#shared/domain/agent.ts';
import { createStreamMasker, maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { createBatchWriter, type Output } from './batches.ts';
import { openCappedFile } from './capped-file.ts';
import { parseLine, readLines, splitLines, readPage, type PageRequest } from './lines.ts';
import { getRecordFile } from './records.ts';
import { truncateMiddle } from './truncation.ts';

const MAX_BODY_LENGTH = 32 * 1024;
const MAX_LABEL_LENGTH = 2 * 1024;
const BODIES = new Set(['text', 'input', 'output']);
const MAX_MATCH_COUNT = 200;

const serializeEntry = (entry: TranscriptEntry): string => `${JSON.stringify(entry)}\n`;

function createEntry(event: AgentEvent): { entry: TranscriptEntry; length: number } {
  const entry: Record<string, unknown> = { at: Date.now(), ...event };
  let length = 0;
  for (const [field, value] of Object.entries(event)) {
    if (typeof value !== 'string') continue;
    const truncated = truncateMiddle(value, BODIES.has(field) ? MAX_BODY_LENGTH : MAX_LABEL_LENGTH);
    entry[field] = truncated;
    length += truncated.length;
  }
  return { entry: entry as TranscriptEntry, length };
}

/** `onStored` gets each entry, masked, once a reader can find it. */
export function openTranscript(
  storeDir: string,
  id: string,
  onStored: (entries: TranscriptEntry[]) => void,
): Output<AgentEvent> {
  const path = getRecordFile(storeDir, id, 'transcript');
  const file = openCappedFile(path, (text) => serializeEntry({ at: Date.now(), type: 'notice', text }));
  const maskers = { text: createStreamMasker(), notice: createStreamMasker() };
  const batches = createBatchWriter<TranscriptEntry>(path, file, async (batch) => {
    const entries: TranscriptEntry[] = [];
    for (const entry of batch) {
      const isStreamed = entry.type === 'text' || entry.type === 'notice';
      entries.push(
        isStreamed ? { ...entry, text: await maskers[entry.type](entry.text) } : await maskSecretsDeep(entry),
      );
    }
    await file.write(entries.map(serializeEntry).join(''));
    onStored(entries);
  });
  return {
    append(event) {
      const { entry, length } = createEntry(event);
      return batches.add(entry, length);
    },
    close: batches.close,
  };
}

export async function readTranscriptPage(
  storeDir: string,
  id: string,
  request: PageRequest,
): Promise<Page<TranscriptEntry[]>> {
  const page = await readPage(getRecordFile(storeDir, id, 'transcript'), request);
  return { ...page, content: splitLines(page.content).flatMap((line) => parseLine<TranscriptEntry>(line) ?? []) };
}

/** The first entries that contain `text`, in any letter case, each with the offset of a page that starts with it. */
export async function searchTranscript(
  storeDir: string,
  id: string,
  text: string,
): Promise<{ matches: { offset: number; entry: TranscriptEntry }[]; more: boolean }> {
  const searchText = text.toLowerCase();
  const matches = [];
  let offset = 0;
  for await (const lines of readLines(getRecordFile(storeDir, id, 'transcript'))) {
    for (const line of lines) {
      const entry = parseLine<TranscriptEntry>(line);
      if (entry && getSearchableText(entry).toLowerCase().includes(searchText)) {
        if (matches.length === MAX_MATCH_COUNT) return { matches, more: true };
        matches.push({ offset, entry });
      }
      offset += line.length;
    }
  }
  return { matches, more: false };
}

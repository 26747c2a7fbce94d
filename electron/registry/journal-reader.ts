import { createHash } from 'node:crypto';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import type { JournalEvent } from '#shared/domain/events.ts';
import { FORMAT, createNewerFormatError } from './formats.ts';
import { NEWLINE, parseLine, readBytes, readLines } from './lines.ts';
import { getFileSize } from './store-files.ts';

const FINGERPRINT_BYTES = 4096;

export const HEADER = `${JSON.stringify({ journal: 'jefe', format: FORMAT })}\n`;

/** A position between two lines of the journal: the counts of bytes, lines and events before it. */
export interface JournalPosition {
  offset: number;
  line: number;
  seq: number;
}

/** The position up to which a cache has read, with a fingerprint that identifies the journal. */
export interface JournalCursor extends JournalPosition {
  fingerprint: string;
}

/** Where a line is. Lines count from 1. */
export interface LineLocation {
  line: number;
  offset: number;
  length: number;
}

export type EventHandler = (event: JournalEvent, location: LineLocation) => void;

export function createDamageError(path: string, line: number, cause: string): UserError {
  return new UserError(
    `${path} is damaged at line ${line}: ${cause} Nothing was changed. ` +
      'Fix the line or restore the file from a backup; or move the file away, and Jefe starts with no history.',
    { code: 'journal_corrupt' },
  );
}

export type JournalStart = JournalPosition & { format: number };

/** Where the events begin; null while the journal has no whole header, and so no events. */
export async function readJournalStart(path: string): Promise<JournalStart | null> {
  const bytes = await readBytes(path, 0, FINGERPRINT_BYTES);
  if (bytes.length < HEADER.length && HEADER.startsWith(bytes.toString().replace('1', String(FORMAT)))) return null;
  const offset = bytes.indexOf(NEWLINE) + 1;
  const format = parseLine<{ format?: unknown }>(bytes.subarray(0, offset))?.format;
  if (typeof format === 'number' && format > FORMAT) throw createNewerFormatError(path, format);
  if (format !== FORMAT && format !== 1) throw createDamageError(path, 1, 'it does not name the storage format.');
  return { offset, line: 1, seq: 0, format };
}

export async function createCursor(path: string, { offset, line, seq }: JournalPosition): Promise<JournalCursor> {
  const before = await readBytes(path, Math.max(0, offset - FINGERPRINT_BYTES), offset);
  return { offset, line, seq, fingerprint: createHash('sha256').update(before).digest('hex') };
}

/** False once the journal was truncated, replaced or edited. */
export async function isCursorValid(path: string, cursor: JournalCursor): Promise<boolean> {
  return (await createCursor(path, cursor)).fingerprint === cursor.fingerprint;
}

function applyBatch(batch: JournalEvent[], lastSeq: number, location: LineLocation, apply: EventHandler): number {
  if (!Array.isArray(batch)) throw new Error('it is not a list of events.');
  let seq = lastSeq;
  for (const event of batch) {
    if (event?.seq !== ++seq) throw new Error(`event ${seq} should come next.`);
    apply(event, location);
  }
  return seq;
}

/**
 * Calls `apply` for each event after `from`, and yields the position after each chunk. Stops before a last line that is
 * incomplete or invalid: that write was never synced, so it was never acknowledged.
 */
export async function* replayJournal(
  path: string,
  from: JournalPosition,
  apply: EventHandler,
  endOffset?: number,
): AsyncGenerator<JournalPosition> {
  const end = endOffset ?? (await getFileSize(path));
  let { offset, line, seq } = from;
  for await (const lines of readLines(path, offset, end)) {
    for (const bytes of lines) {
      const batch = parseLine<JournalEvent[]>(bytes);
      if (batch === null && offset + bytes.length === end) break;
      try {
        if (batch === null) throw new Error('it is not JSON.');
        seq = applyBatch(batch, seq, { line: line + 1, offset, length: bytes.length }, apply);
      } catch (error) {
        throw createDamageError(path, line + 1, getErrorMessage(error));
      }
      offset += bytes.length;
      line += 1;
    }
    yield { offset, line, seq };
  }
}

import { open } from 'node:fs/promises';
import { ignoreMissingFile, getFileSize } from './store-files.ts';
import type { Page } from '#shared/api/history.ts';

export const NEWLINE = 0x0a;

/** Small enough that parsing one chunk never block the event loop. */
const CHUNK_BYTES = 512 * 1024;

/** The lines that end in a newline, each with that newline. */
export function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0, end = 0; (end = bytes.indexOf(NEWLINE, start) + 1) > 0; start = end) {
    lines.push(bytes.subarray(start, end));
  }
  return lines;
}

/** A file's whole lines between two byte offsets, a chunk at a time. They stay bytes, since positions count bytes. */
export async function* readLines(path: string, start = 0, end = Infinity): AsyncGenerator<Buffer[]> {
  const file = start < end ? await open(path).catch(ignoreMissingFile) : null;
  if (!file) return;
  let partialLine: Buffer[] = [];
  for await (const chunk of file.createReadStream({ start, end: end - 1, highWaterMark: CHUNK_BYTES })) {
    const whole = chunk.lastIndexOf(NEWLINE) + 1;
    if (whole > 0) {
      yield splitLines(Buffer.concat([...partialLine, chunk.subarray(0, whole)]));
      partialLine = [];
    }
    partialLine.push(chunk.subarray(whole));
  }
}

/** Fewer bytes come back when the file ends sooner, and none when it is missing. */
export async function readBytes(path: string, start: number, end: number): Promise<Buffer> {
  const file = await open(path).catch(ignoreMissingFile);
  if (!file) return Buffer.alloc(0);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** Null for a line that a crash or a bad disk has corrupted. */
export function parseLine<Value>(line: Buffer): Value | null {
  try {
    return JSON.parse(line.toString());
  } catch {
    return null;
  }
}

/** More than the longest line that a log or a transcript stores, so every page contains one. */
const PAGE_BYTES = 256 * 1024;

export interface PageRequest {
  after?: number;
  before?: number;
}

/** Whole lines that start at `after`, or end at `before`; with neither, the last ones. */
export async function readPage(path: string, { after, before }: PageRequest): Promise<Page<Buffer>> {
  const size = await getFileSize(path);
  const to = Math.min(size, after === undefined ? (before ?? size) : after + PAGE_BYTES);
  const from = Math.min(to, after ?? Math.max(0, to - PAGE_BYTES));
  const bytes = await readBytes(path, from, to);
  const first = after === undefined && from > 0 ? bytes.indexOf(NEWLINE) + 1 : 0;
  const content = bytes.subarray(first, bytes.lastIndexOf(NEWLINE) + 1);
  return { content, start: from + first, end: from + first + content.length, size };
}

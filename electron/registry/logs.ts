import { stripVTControlCharacters } from 'node:util';
import type { Page } from '#shared/api/history.ts';
import { createStreamMasker } from '#electron/platform/secrets/mask.ts';
import { createBatchWriter, type Output } from './batches.ts';
import { openCappedFile } from './capped-file.ts';
import { readBytes, readPage, type PageRequest } from './lines.ts';
import { getRecordFile } from './records.ts';
import { findSafeSplitIndex } from './truncation.ts';
import { getFileSize } from './store-files.ts';

const MAX_LINE_LENGTH = 32 * 1024;
const MAX_KEY_LENGTH = 16 * 1024;
const OPEN_KEY = /^-----BEGIN[A-Z\d ]* PRIVATE KEY(?![^]*-----END)/;
const MAX_BYTES_PER_CHARACTER = 3;

/** Splits off the unfinished last line, and wraps lines that are too long for a page. */
function splitWholeLines(text: string): { lines: string; rest: string } {
  let lines = '';
  for (let start = 0; ;) {
    const chunk = text.slice(start, start + MAX_LINE_LENGTH);
    const end = chunk.lastIndexOf('\n') + 1;
    if (end === 0 && chunk.length < MAX_LINE_LENGTH) return { lines, rest: chunk };
    const splitIndex = end || findSafeSplitIndex(chunk, chunk.length);
    lines += end ? chunk.slice(0, end) : `${chunk.slice(0, splitIndex)}\n`;
    start += splitIndex;
  }
}

/**
 * Returns the start of a private key that has no footer yet, or the length of `lines`. A key's short last line is
 * detected only together with the others.
 */
function findIncompleteKeyStart(lines: string): number {
  const header = lines.lastIndexOf('-----BEGIN');
  const start = lines.lastIndexOf('\n', header) + 1;
  const isOpen = header >= 0 && lines.length - start < MAX_KEY_LENGTH && OPEN_KEY.test(lines.slice(header));
  return isOpen ? start : lines.length;
}

/** A command's output as plain lines. Only whole lines are masked and stored, so a secret is never split. */
export function openLog(storeDir: string, id: string): Output<string> {
  const path = getRecordFile(storeDir, id, 'log');
  const file = openCappedFile(path, (notice) => `[${notice}]\n`);
  const maskLines = createStreamMasker();
  const batches = createBatchWriter<string>(path, file, async (batch) =>
    file.write(await maskLines(stripVTControlCharacters(batch.join('')))),
  );
  let unfinished = '';

  function append(text: string, isLast = false): void | Promise<void> {
    // A progress bar redraws its line after a CR. One at the very end may yet turn out to be half of a CRLF.
    const { lines, rest } = splitWholeLines((unfinished + text).replace(/\r\n|\r(?!$)/g, '\n'));
    const ready = isLast ? lines.length : findIncompleteKeyStart(lines);
    unfinished = lines.slice(ready) + rest;
    return ready > 0 ? batches.add(lines.slice(0, ready), ready) : undefined;
  }

  return {
    append: (text) => append(text),
    close() {
      if (unfinished) void append(unfinished.endsWith('\n') ? '' : '\n', true);
      return batches.close();
    },
  };
}

export async function readLogPage(storeDir: string, id: string, request: PageRequest): Promise<Page<string>> {
  const page = await readPage(getRecordFile(storeDir, id, 'log'), request);
  return { ...page, content: page.content.toString() };
}

/** The end of a log; empty when there is none. */
export async function readLogTail(storeDir: string, id: string, maxChars: number): Promise<string> {
  const path = getRecordFile(storeDir, id, 'log');
  const size = await getFileSize(path);
  const text = (await readBytes(path, Math.max(0, size - (maxChars + 1) * MAX_BYTES_PER_CHARACTER), size)).toString();
  return text.slice(Math.max(0, text.length - maxChars));
}

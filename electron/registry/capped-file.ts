import { appendFileSync } from 'node:fs';
import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { LIMITS } from '#shared/util/limits.ts';
import { NEWLINE } from './lines.ts';
import { OWNER_ONLY_FILE, OWNER_ONLY_DIRECTORY } from './store-files.ts';

const TAIL_BYTES = 1024 * 1024;
const NOTICE_BYTES = 1024;
const HEAD_BYTES = LIMITS.storedOutputBytes - TAIL_BYTES - NOTICE_BYTES;

const TRUNCATION_NOTICE =
  `Jefe stores at most ${LIMITS.storedOutputBytes / 2 ** 20} MiB of output. ` +
  'The middle is omitted, and the last part is added here when the output ends.';

export interface CappedFile {
  write(lines: string): Promise<void>;
  close(): Promise<void>;
}

/**
 * Opens a file of lines that retains its head and tail within the size limit. `formatNotice` formats the line that
 * marks the truncation.
 */
export function openCappedFile(path: string, formatNotice: (notice: string) => string): CappedFile {
  let file: FileHandle | null = null;
  let size = 0;
  let tail: Buffer[] | null = null;
  let tailBytes = 0;

  function appendToTail(chunks: Buffer[], bytes: Buffer): void {
    chunks.push(bytes);
    tailBytes += bytes.length;
    if (tailBytes > 2 * TAIL_BYTES) tailBytes = trimTail(chunks).length;
  }

  return {
    async write(lines) {
      if (!file) {
        await mkdir(dirname(path), OWNER_ONLY_DIRECTORY);
        file = await open(path, 'a', OWNER_ONLY_FILE);
        size = (await file.stat()).size;
      }
      const bytes = Buffer.from(lines);
      if (tail) return appendToTail(tail, bytes);
      size += bytes.length;
      // An append to the system's cache takes less time than handing it to another thread.
      if (size <= HEAD_BYTES) return appendFileSync(file.fd, bytes);
      appendToTail((tail = []), bytes);
      await file.appendFile(formatNotice(TRUNCATION_NOTICE));
    },
    async close() {
      try {
        if (tail) await file?.appendFile(trimTail(tail));
      } finally {
        await file?.close();
      }
    },
  };
}

/** Reduces `chunks` to the last whole lines that fit in the tail, and returns those. */
function trimTail(chunks: Buffer[]): Buffer {
  const all = Buffer.concat(chunks);
  const excess = all.length - TAIL_BYTES;
  const last = excess > 0 ? all.subarray(all.indexOf(NEWLINE, excess - 1) + 1) : all;
  chunks.splice(0, chunks.length, last);
  return last;
}

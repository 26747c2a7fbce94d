import { closeSync, fdatasyncSync, ftruncateSync, constants, openSync, writeSync } from 'node:fs';
import { chmod, mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HEADER, type JournalPosition } from './journal-reader.ts';
import { readBytes } from './lines.ts';
import { getJournalPath, OWNER_ONLY_FILE, OWNER_ONLY_DIRECTORY, getFileSize, createWriteError } from './store-files.ts';

export interface JournalWriter {
  /** The file that now contains a torn last line, if the journal had one. */
  tornLineFile: string | null;
  /** The end of what has been synced. */
  getPosition(): JournalPosition;
  /** Returns once the line is on the disk. When it throws, the file is as it was. */
  append(line: string, lastSeq: number): void;
  close(): void;
}

/** A new file's name survives a power failure only once its directory is synced, which Windows neither needs nor allows. */
export async function syncDirectory(directory: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(directory);
  await handle.sync().finally(() => handle.close());
}

async function saveTornLine(storeDir: string, from: number, size: number): Promise<string> {
  const name = `journal.torn-${Date.now()}`;
  await writeFile(join(storeDir, name), await readBytes(getJournalPath(storeDir), from, size), {
    mode: OWNER_ONLY_FILE,
  });
  return name;
}

async function createWriter(storeDir: string, end: JournalPosition | null): Promise<JournalWriter> {
  const path = getJournalPath(storeDir);
  let position = end ?? { offset: 0, line: 0, seq: 0 };
  await mkdir(storeDir, OWNER_ONLY_DIRECTORY);
  await chmod(storeDir, OWNER_ONLY_DIRECTORY.mode);
  const size = await getFileSize(path);
  const tornLineFile = size > position.offset ? await saveTornLine(storeDir, position.offset, size) : null;

  // Not in append mode: Windows cannot truncate through such a descriptor.
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT, OWNER_ONLY_FILE);
  if (tornLineFile) ftruncateSync(file, position.offset);

  function append(line: string, lastSeq: number): void {
    const bytes = Buffer.from(line);
    try {
      for (let writtenBytes = 0; writtenBytes < bytes.length;) {
        writtenBytes += writeSync(
          file,
          bytes,
          writtenBytes,
          bytes.length - writtenBytes,
          position.offset + writtenBytes,
        );
      }
      fdatasyncSync(file);
    } catch (error) {
      ftruncateSync(file, position.offset);
      throw error;
    }
    position = { offset: position.offset + bytes.length, line: position.line + 1, seq: lastSeq };
  }

  if (!end) {
    append(HEADER, 0);
    await syncDirectory(storeDir);
  }
  return { tornLineFile, getPosition: () => position, append, close: () => closeSync(file) };
}

/** Opens the journal for appending at `end`, the end of its last whole line. Creates it if `end` is null. */
export async function openJournal(storeDir: string, end: JournalPosition | null): Promise<JournalWriter> {
  const fail = (error: unknown): never => {
    throw createWriteError(getJournalPath(storeDir), error);
  };
  const journal = await createWriter(storeDir, end).catch(fail);
  return {
    ...journal,
    append(line, lastSeq) {
      try {
        journal.append(line, lastSeq);
      } catch (error) {
        fail(error);
      }
    },
  };
}

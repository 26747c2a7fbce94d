import { copyFile, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { JournalEvent } from '#shared/domain/events.ts';
import { applyEvent, createEmptyState } from '#shared/domain/state.ts';
import { UserError } from '#shared/util/errors.ts';
import { createFormat1Upgrader } from './format-1-events.ts';
import { HEADER, replayJournal, type EventHandler, type JournalPosition } from './journal-reader.ts';
import { syncDirectory } from './journal-writer.ts';
import { readBytes } from './lines.ts';
import {
  createWriteError,
  getCheckpointPath,
  getDatabasePath,
  getFileSize,
  getJournalPath,
  OWNER_ONLY_FILE,
} from './store-files.ts';

/**
 * Rewrites a format 1 journal in the current format, line for line, and leaves a copy of the original beside it. The
 * new journal replaces the old one in one step, so a crash leaves either of them whole. The caller must own the repository.
 */
export async function upgradeJournal(storeDir: string, start: JournalPosition): Promise<void> {
  const path = getJournalPath(storeDir);
  const newPath = `${path}.new`;
  const upgradeEvent = createFormat1Upgrader();
  const state = createEmptyState();
  const batches = new Map<number, JournalEvent[]>();
  const collectEvent: EventHandler = (stored, { line }) => {
    const event = upgradeEvent(stored);
    // An event that does not apply is reported with its line before anything is replaced.
    applyEvent(state, event);
    if (!batches.get(line)?.push(event)) batches.set(line, [event]);
  };
  try {
    const file = await open(newPath, 'w', OWNER_ONLY_FILE);
    try {
      let end = start;
      await file.writeFile(HEADER);
      for await (end of replayJournal(path, start, collectEvent)) {
        await file.writeFile([...batches.values()].map((batch) => `${JSON.stringify(batch)}\n`).join(''));
        batches.clear();
      }
      // A torn last line stays, and is set aside like any other.
      await file.writeFile(await readBytes(path, end.offset, await getFileSize(path)));
      await file.sync();
    } finally {
      await file.close();
    }
    await copyFile(path, join(storeDir, 'journal.format-1.jsonl'));
    await Promise.all(
      [getCheckpointPath(storeDir), getDatabasePath(storeDir)].map((cache) => rm(cache, { force: true })),
    );
    await rename(newPath, path);
    await syncDirectory(storeDir);
  } catch (error) {
    await rm(newPath, { force: true });
    throw error instanceof UserError ? error : createWriteError(newPath, error);
  }
}

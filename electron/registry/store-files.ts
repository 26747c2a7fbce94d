import { stat, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';

export const OWNER_ONLY_DIRECTORY = { recursive: true, mode: 0o700 } as const;
export const OWNER_ONLY_FILE = 0o600;

export const getJournalPath = (storeDir: string): string => join(storeDir, 'journal.jsonl');
export const getCheckpointPath = (storeDir: string): string => join(storeDir, 'checkpoint.jsonl');
export const getDatabasePath = (storeDir: string): string => join(storeDir, 'task_registry.db');

export function createWriteError(path: string, cause: unknown): UserError {
  return new UserError(
    `Jefe could not write to ${path} (${getErrorMessage(cause)}). What it stored before is intact. ` +
      'Free some disk space or fix the permissions, then try again.',
    { code: 'store_write_failed', cause },
  );
}

/** For `.catch`: a file that is not there reads as null. */
export function ignoreMissingFile(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT') return null;
  throw error;
}

export async function getFileSize(path: string): Promise<number> {
  return (await stat(path).catch(ignoreMissingFile))?.size ?? 0;
}

/**
 * Replaces a cache atomically. Only the owner writes, so the temporary file has a fixed name and crashes cannot
 * accumulate copies. Nothing is synced: each cache has a checksum, and a corrupt one is rebuilt.
 */
export async function replaceCache(path: string, content: Uint8Array | Iterable<string>): Promise<void> {
  const temporaryPath = `${path}.new`;
  try {
    await writeFile(temporaryPath, content, { mode: OWNER_ONLY_FILE });
    await rename(temporaryPath, path);
  } catch {
    // The journal contains everything, and reports a full disk itself.
    await rm(temporaryPath, { force: true }).catch(() => {});
  }
}

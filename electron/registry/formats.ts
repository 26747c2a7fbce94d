import { UserError } from '#shared/util/errors.ts';
import { readBytes } from './lines.ts';
import { getDatabasePath } from './store-files.ts';

/** The version of everything in the store. docs/storage.md describes it. */
export const FORMAT = 2;

const SQLITE_MAGIC = 'SQLite format 3\0';
const USER_VERSION_OFFSET = 60;
/** A larger number in a database's header is damage, not a release. */
const MAX_PLAUSIBLE_FORMAT = 9_999;

export function createNewerFormatError(path: string, format: number): UserError {
  return new UserError(
    `${path} is in storage format ${format}, and this Jefe reads format ${FORMAT}. Nothing was changed. Update Jefe.`,
    { code: 'newer_storage_format' },
  );
}

/** Reads only the header, so that opening a repository never waits for the whole database. */
export async function assertDatabaseFormat(storeDir: string): Promise<void> {
  const path = getDatabasePath(storeDir);
  const header = await readBytes(path, 0, USER_VERSION_OFFSET + 4).catch(() => Buffer.alloc(0));
  if (header.length < USER_VERSION_OFFSET + 4 || !header.toString('latin1').startsWith(SQLITE_MAGIC)) return;
  const format = header.readUInt32BE(USER_VERSION_OFFSET);
  if (format > FORMAT && format <= MAX_PLAUSIBLE_FORMAT) throw createNewerFormatError(path, format);
}

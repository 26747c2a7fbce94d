import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import initSqlJs, { type Database } from 'sql.js';
import { FORMAT } from './formats.ts';
import {
  createCursor,
  readJournalStart,
  isCursorValid,
  type JournalCursor,
  type JournalPosition,
} from './journal-reader.ts';
import { SCHEMA } from './projection.ts';
import { replaceCache, getDatabasePath, getJournalPath } from './store-files.ts';

/** This field of SQLite's file header is the application's to use, and ours contains a checksum. */
const APPLICATION_ID_OFFSET = 68;
const HEADER_BYTES = 100;

const sqlJs = initSqlJs();

export interface LoadedDatabase {
  database: Database;
  /** How far the database has followed the journal, in memory and in its file. */
  position: JournalPosition;
  savedOffset: number;
}

/** SQLite notices a corrupted page only when it reads it, and not always then. */
function computeChecksum(bytes: Buffer): number {
  const hash = createHash('sha1').update(bytes.subarray(0, APPLICATION_ID_OFFSET));
  return hash
    .update(bytes.subarray(APPLICATION_ID_OFFSET + 4))
    .digest()
    .readUInt32BE();
}

async function loadSavedDatabase(storeDir: string): Promise<LoadedDatabase | null> {
  const bytes = await readFile(getDatabasePath(storeDir)).catch(() => null);
  if (!bytes || bytes.length < HEADER_BYTES || bytes.readUInt32BE(APPLICATION_ID_OFFSET) !== computeChecksum(bytes))
    return null;
  const database = new (await sqlJs).Database(bytes);
  const statement = database.prepare('SELECT * FROM journal_position');
  const cursor = statement.getAsObject([]) as unknown as JournalCursor;
  statement.free();
  if (await isCursorValid(getJournalPath(storeDir), cursor)) {
    return { database, position: cursor, savedOffset: cursor.offset };
  }
  database.close();
  return null;
}

export async function createDatabase(): Promise<Database> {
  return new (await sqlJs).Database().run(`PRAGMA user_version = ${FORMAT};
    CREATE TABLE journal_position (offset INTEGER, line INTEGER, seq INTEGER, fingerprint TEXT); ${SCHEMA}`);
}

/** Loads the saved database. Returns an empty one if that is missing, corrupt or of another journal. */
export async function loadDatabase(storeDir: string): Promise<LoadedDatabase> {
  const saved = await loadSavedDatabase(storeDir);
  if (saved) return saved;
  const position = await readJournalStart(getJournalPath(storeDir));
  if (!position) throw new Error(`${getJournalPath(storeDir)} no longer exists. Restart Jefe.`);
  return { database: await createDatabase(), position, savedOffset: 0 };
}

export async function saveDatabase(storeDir: string, loaded: LoadedDatabase): Promise<void> {
  if (loaded.savedOffset === loaded.position.offset) return;
  const { offset, line, seq, fingerprint } = await createCursor(getJournalPath(storeDir), loaded.position);
  loaded.database.run('REPLACE INTO journal_position (rowid, offset, line, seq, fingerprint) VALUES (1, ?, ?, ?, ?)', [
    offset,
    line,
    seq,
    fingerprint,
  ]);
  const exported = loaded.database.export();
  const bytes = Buffer.from(exported.buffer, exported.byteOffset, exported.byteLength);
  bytes.writeUInt32BE(computeChecksum(bytes), APPLICATION_ID_OFFSET);
  await replaceCache(getDatabasePath(storeDir), bytes);
  loaded.savedOffset = offset;
}

import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { createDatabase, loadDatabase, saveDatabase, type LoadedDatabase } from './database.ts';
import type { HistoryFunctions, JournalExtent } from './history-protocol.ts';
import { replayJournal } from './journal-reader.ts';
import { createProjector } from './projection.ts';
import { searchEvents } from './search.ts';
import { getJournalPath } from './store-files.ts';

/** How long a closing owner waits for a rebuild. The progress is saved, and the next owner continues from it. */
const CLOSE_TIMEOUT_MS = 1_000;

let cachedDatabase: LoadedDatabase | null = null;
let indexingDeadline = Infinity;

// WebAssembly is compiled on first use, so this warms it up before the first call.
let lastOperation: Promise<unknown> = createDatabase().then((database) => {
  createProjector(database).free();
  database.close();
});

async function indexNewEvents(loaded: LoadedDatabase, { storeDir, end }: JournalExtent): Promise<void> {
  if (loaded.position.offset >= end) return;
  const { project, free } = createProjector(loaded.database);
  loaded.database.run('BEGIN');
  for await (const position of replayJournal(getJournalPath(storeDir), loaded.position, project, end)) {
    loaded.position = position;
    if (Date.now() > indexingDeadline) break;
  }
  loaded.database.run('COMMIT');
  free();
}

/** Runs `operation` after all earlier ones, on a database that has indexed `journal`. */
function enqueueOperation<Result>(
  journal: JournalExtent,
  operation: (loaded: LoadedDatabase) => Result | Promise<Result>,
): Promise<Result> {
  const result = lastOperation.then(async () => {
    cachedDatabase ??= await loadDatabase(journal.storeDir);
    await indexNewEvents(cachedDatabase, journal);
    return operation(cachedDatabase);
  });
  lastOperation = result.catch(() => {
    // The database may contain part of a batch, so the next operation starts from the saved one.
    cachedDatabase?.database.close();
    cachedDatabase = null;
  });
  return result;
}

const functions: HistoryFunctions = {
  searchHistory: (journal, query) =>
    enqueueOperation(journal, ({ database, position }) => {
      const path = getJournalPath(journal.storeDir);
      if (position.offset < journal.end) throw new Error(`Indexing of ${path} was interrupted. Repeat the search.`);
      return searchEvents(database, path, query);
    }),
  saveHistory: (journal) => enqueueOperation(journal, (loaded) => saveDatabase(journal.storeDir, loaded)),
  closeHistory(journal) {
    indexingDeadline = Date.now() + CLOSE_TIMEOUT_MS;
    return functions.saveHistory(journal);
  },
};

createBirpc(functions, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
});

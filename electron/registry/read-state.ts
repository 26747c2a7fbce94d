import { applyEvent, createEmptyState, type State } from '#shared/domain/state.ts';
import { readCheckpoint, type Unseal } from './checkpoint-reader.ts';
import { createFormat1Upgrader } from './format-1-events.ts';
import { assertDatabaseFormat, FORMAT } from './formats.ts';
import { readJournalStart, replayJournal, type JournalPosition, type JournalStart } from './journal-reader.ts';
import { getJournalPath } from './store-files.ts';

export interface StoredState {
  state: State;
  /** The end of the journal's last whole line; null when there is no journal yet. */
  end: JournalPosition | null;
  /** The journal offset that the checkpoint covers. */
  checkpointOffset: number;
}

/** Throws unless this release can read the store. Says where the journal's events begin, if it has any yet. */
export async function checkFormat(storeDir: string): Promise<JournalStart | null> {
  const [start] = await Promise.all([readJournalStart(getJournalPath(storeDir)), assertDatabaseFormat(storeDir)]);
  return start;
}

/** Without `unseal`, secrets are masked in the state, as they are in the journal. */
export async function loadState(storeDir: string, unseal: Unseal = (record) => record): Promise<StoredState> {
  const path = getJournalPath(storeDir);
  const start = await checkFormat(storeDir);
  if (!start) return { state: createEmptyState(), end: null, checkpointOffset: 0 };
  // Only an owner rewrites a format 1 journal. Any other reader converts its events as it goes.
  const upgradeEvent = start.format === FORMAT ? null : createFormat1Upgrader();
  const checkpoint = upgradeEvent ? null : await readCheckpoint(storeDir, unseal);
  const state = checkpoint?.state ?? createEmptyState();
  const from: JournalPosition = checkpoint?.cursor ?? start;
  let end = from;
  for await (const reached of replayJournal(path, from, (event) =>
    applyEvent(state, upgradeEvent?.(event) ?? unseal(event)),
  ))
    end = reached;
  return { state, end, checkpointOffset: from.offset };
}

/** Needs no ownership and writes nothing. */
export async function readState(storeDir: string): Promise<State> {
  return (await loadState(storeDir)).state;
}

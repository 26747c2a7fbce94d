import { createHash } from 'node:crypto';
import { createEmptyState, type State } from '#shared/domain/state.ts';
import { isCursorValid, type JournalCursor } from './journal-reader.ts';
import { readLines } from './lines.ts';
import { getCheckpointPath, getJournalPath } from './store-files.ts';

/** Raise it whenever `applyEvent` folds the same journal into a different state. */
const VERSION = 2;

/** A checkpoint from before State gained or lost a field is not used, even if nobody raised the version. */
export const CHECKPOINT_SHAPE = [VERSION, ...Object.keys(createEmptyState())].join(' ');

/** `start` comes first, and `end` last with a hash of all the lines before it. A map takes as many lines as it needs. */
export type CheckpointLine =
  | { kind: 'start'; shape: string; bookmark: JournalCursor }
  | { kind: 'value'; field: string; value: unknown }
  | { kind: 'entries'; field: string; entries: [unknown, unknown][] }
  | { kind: 'end'; hash: string };

export interface Checkpoint {
  state: State;
  cursor: JournalCursor;
}

/** Restores the secrets of a stored record. */
export type Unseal = <Value extends object>(record: Value) => Value;

async function parseCheckpoint(storeDir: string, unseal: Unseal): Promise<Checkpoint | null> {
  const state = createEmptyState();
  const hash = createHash('sha1');
  let cursor: JournalCursor | null = null;
  for await (const lines of readLines(getCheckpointPath(storeDir))) {
    for (const bytes of lines) {
      const line = unseal<CheckpointLine>(JSON.parse(bytes.toString()));
      switch (line.kind) {
        case 'start':
          cursor = line.bookmark;
          if (line.shape !== CHECKPOINT_SHAPE || !(await isCursorValid(getJournalPath(storeDir), cursor))) return null;
          break;
        case 'value':
          Reflect.set(state, line.field, line.value);
          break;
        case 'entries': {
          const map: Map<unknown, unknown> = Reflect.get(state, line.field);
          for (const [key, value] of line.entries) map.set(key, value);
          break;
        }
        case 'end':
          return cursor && line.hash === hash.digest('hex') ? { state, cursor } : null;
      }
      hash.update(bytes);
    }
  }
  return null;
}

/** Returns null if the checkpoint is missing or invalid. It is only a cache of the journal. */
export function readCheckpoint(storeDir: string, unseal: Unseal = (record) => record): Promise<Checkpoint | null> {
  return parseCheckpoint(storeDir, unseal).catch(() => null);
}

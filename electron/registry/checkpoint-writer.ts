import { createHash } from 'node:crypto';
import type { State } from '#shared/domain/state.ts';
import { CHECKPOINT_SHAPE, type CheckpointLine } from './checkpoint-reader.ts';
import { createCursor, type JournalPosition } from './journal-reader.ts';
import { replaceCache, getCheckpointPath, getJournalPath } from './store-files.ts';
import type { Sealer } from './sealer.ts';

/** Few enough that writing or reading one line never block the event loop. */
const ENTRIES_PER_LINE = 64;

/** The journal growth that triggers a checkpoint. It scales with the state, which bounds the amortized cost. */
const MIN_GROWTH_BYTES = 512 * 1024;
const GROWTH_BYTES_PER_TASK = 512;

function* serializeLines(lines: readonly CheckpointLine[], sealer: Sealer): Generator<string> {
  const hash = createHash('sha1');
  for (const line of lines) {
    const text = `${JSON.stringify(sealer.reseal(line))}\n`;
    hash.update(text);
    yield text;
  }
  yield `${JSON.stringify({ kind: 'end', hash: hash.digest('hex') } satisfies CheckpointLine)}\n`;
}

function createFieldLines(field: string, value: unknown): CheckpointLine[] {
  if (!(value instanceof Map)) return [{ kind: 'value', field, value }];
  const entries = [...value];
  return Array.from({ length: Math.ceil(entries.length / ENTRIES_PER_LINE) }, (_, line) => {
    return { kind: 'entries', field, entries: entries.slice(line * ENTRIES_PER_LINE, (line + 1) * ENTRIES_PER_LINE) };
  });
}

async function writeCheckpoint(
  storeDir: string,
  state: State,
  position: JournalPosition,
  sealer: Sealer,
): Promise<void> {
  // Records are never edited, so these references are a snapshot while the state changes.
  const fields = Object.entries(state).flatMap(([field, value]) => createFieldLines(field, value));
  const cursor = await createCursor(getJournalPath(storeDir), position);
  const start: CheckpointLine = { kind: 'start', shape: CHECKPOINT_SHAPE, bookmark: cursor };
  await replaceCache(getCheckpointPath(storeDir), serializeLines([start, ...fields], sealer));
}

export interface CheckpointWriter {
  /** Starts a checkpoint in the background when the journal has grown enough. `state` must be the state at `position`. */
  writeIfDue(position: JournalPosition): void;
  waitUntilIdle(): Promise<void>;
}

export function createCheckpointWriter(
  storeDir: string,
  state: State,
  savedOffset: number,
  sealer: Sealer,
): CheckpointWriter {
  let offset = savedOffset;
  let writing: Promise<void> | null = null;
  const finish = (): void => void (writing = null);
  return {
    writeIfDue(position) {
      const minGrowthBytes = Math.max(MIN_GROWTH_BYTES, state.tasks.size * GROWTH_BYTES_PER_TASK);
      if (writing || position.offset - offset < minGrowthBytes) return;
      offset = position.offset;
      writing = writeCheckpoint(storeDir, state, position, sealer).then(finish, finish);
    },
    waitUntilIdle: async () => void (await writing),
  };
}

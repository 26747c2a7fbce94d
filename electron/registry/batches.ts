import { setTimeout } from 'node:timers/promises';
import type { CappedFile } from './capped-file.ts';
import { createWriteError } from './store-files.ts';

const BATCH_DELAY_MS = 10;
/** Above this length of pending text, `add` applies backpressure. */
const MAX_PENDING_LENGTH = 256 * 1024;

export interface Output<Item> {
  /** The caller must await a returned promise before it appends more. It never rejects. */
  append(item: Item): void | Promise<void>;
  /** Rejects with a UserError if some of the output could not be stored. */
  close(): Promise<void>;
}

export interface Batches<Item> {
  add(item: Item, length: number): void | Promise<void>;
  close(): Promise<void>;
}

/** Buffers items and passes them to `store`, one batch at a time. After a failure, later items are dropped. */
export function createBatchWriter<Item>(
  path: string,
  file: CappedFile,
  store: (batch: Item[]) => Promise<void>,
): Batches<Item> {
  let pendingItems: Item[] = [];
  let pendingLength = 0;
  let lastWrite = Promise.resolve();
  let failure: unknown;
  const fail = (error: unknown): void => void (failure ??= error);

  function flush(): Promise<void> {
    lastWrite = lastWrite.then(async () => {
      const batch = pendingItems;
      [pendingItems, pendingLength] = [[], 0];
      if (batch.length > 0 && !failure) await store(batch).catch(fail);
    });
    return lastWrite;
  }

  return {
    add(item, length) {
      if (pendingItems.push(item) === 1) void setTimeout(BATCH_DELAY_MS).then(flush);
      pendingLength += length;
      return pendingLength > MAX_PENDING_LENGTH ? flush() : undefined;
    },
    async close() {
      await flush();
      await file.close().catch(fail);
      if (failure) throw createWriteError(path, failure);
    },
  };
}

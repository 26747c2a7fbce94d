import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { distDirectory } from '#electron/platform/fs/locations.ts';
import type { HistoryFunctions } from './history-protocol.ts';

export interface HistoryThread {
  /** `$closed` is true once the thread has exited. */
  rpc: BirpcReturn<HistoryFunctions>;
  terminate(): void;
}

function startThread(): HistoryThread {
  const isSource = import.meta.url.endsWith('.ts');
  const entry = isSource ? new URL('history-worker.ts', import.meta.url) : join(distDirectory, 'history-worker.js');
  const worker = new Worker(entry, { execArgv: [] });
  let pendingCallCount = 0;
  const rpc = createBirpc<HistoryFunctions>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      // Rebuilding the index of a long journal has no time limit.
      timeout: -1,
      // The thread prevents the process from exiting only while a call is pending.
      async onRequest(_request, sendRequest) {
        if (++pendingCallCount === 1) worker.ref();
        await sendRequest().finally(() => --pendingCallCount === 0 && worker.unref());
      },
    },
  );
  let exitCause = 'it was terminated';
  worker.on('error', (error: Error) => (exitCause = error.message));
  worker.on('exit', () => rpc.$close(new Error(`The history thread exited: ${exitCause}. Repeat the search.`)));
  worker.unref();
  return { rpc, terminate: () => void worker.terminate() };
}

let preparedThread: HistoryThread | undefined;

/** Starts a thread early, so that sql.js loads in parallel with the engine. */
export function prepareHistoryThread(): void {
  preparedThread ??= startThread();
}

/** Returns a thread for one repository: the prepared one if it is still running. */
export function takeHistoryThread(): HistoryThread {
  const thread = preparedThread && !preparedThread.rpc.$closed ? preparedThread : startThread();
  preparedThread = undefined;
  return thread;
}

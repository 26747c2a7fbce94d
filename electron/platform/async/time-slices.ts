import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** A long computation that yields at each point where it can pause. */
export type InterruptibleWork<Result> = Generator<void, Result, void>;

/** Runs `work` in time slices, so that the event loop stays responsive. */
export async function runInTimeSlices<Result>(work: InterruptibleWork<Result>, signal?: AbortSignal): Promise<Result> {
  let pauseAt = performance.now() + SLICE_MS;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    await setImmediate();
    signal?.throwIfAborted();
    pauseAt = performance.now() + SLICE_MS;
  }
}

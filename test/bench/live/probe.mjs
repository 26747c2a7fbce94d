// Loaded into `jefe serve`: records each event loop pause, and writes the pauses and the peak memory on exit.
import { writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const TICK_MS = 2;

delete process.env.NODE_OPTIONS;
if (isMainThread) {
  const pauses = [];
  let last = performance.now();
  setInterval(() => {
    const now = performance.now();
    if (now - last > 2 * TICK_MS) pauses.push({ at: Date.now(), ms: now - last - TICK_MS });
    last = now;
  }, TICK_MS).unref();
  // The system's own peak would count the benchmark's memory, from which this process was forked.
  let peakBytes = 0;
  setInterval(() => (peakBytes = Math.max(peakBytes, process.memoryUsage.rss())), 50).unref();
  process.on('exit', () => {
    writeFileSync(process.env.JEFE_BENCH_PROBE, JSON.stringify({ pauses, peakBytes }));
  });
}

/** One line of the benchmark's table. */
export interface Row {
  work: string;
  /** The baseline's figure, with its unit; empty where there is none. */
  baseline: string;
  jefe: string;
  /** What the figures come to, such as "9.1 times faster". */
  result: string;
  target: string;
  /** Null where there is no target, as at ten times the size. */
  met: boolean | null;
}

export async function measureTime(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function getPercentile(values: readonly number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!;
}

export async function measureMedianTime(runs: number, work: (run: number) => unknown) {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await measureTime(() => work(run)));
  return getPercentile(times, 0.5);
}

export function formatDuration(ms: number) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

/** A row for work that should take `times` times less than its baseline. */
export function createSpeedRow(work: string, baselineMs: number, jefeMs: number, times: number | null): Row {
  const ratio = baselineMs / jefeMs;
  return {
    work,
    baseline: formatDuration(baselineMs),
    jefe: formatDuration(jefeMs),
    result: `${ratio.toFixed(1)} times faster`,
    target: times === null ? '' : `${times} times`,
    met: times === null ? null : ratio >= times,
  };
}

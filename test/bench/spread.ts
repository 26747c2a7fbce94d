import { compareWithBaseline } from './plan.ts';
import { formatDuration, createSpeedRow, type Row } from './row.ts';

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const tasks = 16 * scale;
  const { baseline, first, mergedAt, ours } = await compareWithBaseline({
    files: 3_000,
    tasks,
    testSeconds: 1,
    gates: 4,
    spreadSeconds: 3,
  });
  const lag = mergedAt - ours.lastFinish();
  const row = createSpeedRow(`${tasks} tasks whose agents take up to 3 s`, baseline, first, null);
  const result = `${row.result}; merged ${formatDuration(lag)} after the last agent`;
  return [{ ...row, result, target: 'two test runs after it', met: scale === 1 ? lag <= 2_000 : null }];
}

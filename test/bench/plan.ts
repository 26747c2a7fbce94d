import { createBaselineScript } from './plan/baseline-script.ts';
import { runJefe } from './plan/jefe.ts';
import { prepareProject, type Workload } from './plan/project.ts';
import { formatDuration, createSpeedRow, measureTime, type Row } from './row.ts';

export async function compareWithBaseline(workload: Workload) {
  const [theirs, ours] = [prepareProject(workload), prepareProject(workload)];
  const baseline = await measureTime(createBaselineScript(theirs, workload.gates).runAll);
  theirs.requireMerged(workload.tasks);
  const file = ours.planFile();
  const first = await measureTime(() => runJefe(ours, 'run', file, '--approve'));
  const mergedAt = Date.now();
  ours.requireMerged(workload.tasks);
  return { baseline, first, mergedAt, theirs, ours };
}

/** From `jefe run --approve` to merged, with no pool and then again with one. */
export async function measurePlan(workload: Workload, times: number | null): Promise<Row[]> {
  const { tasks, files, gates } = workload;
  const { baseline, first, ours } = await compareWithBaseline(workload);
  const file = ours.planFile(1);
  const second = await measureTime(() => runJefe(ours, 'run', file, '--approve'));
  ours.requireMerged(2 * tasks);
  const work = `${tasks} tasks, ${files.toLocaleString('en-US')} files, ${gates === 1 ? 'one gate' : `${gates} gates`} at a time`;
  const again = createSpeedRow('the same, a second plan', baseline, second, null);
  const target = times === null ? {} : { target: `under ${formatDuration(first)}`, met: second < first };
  return [createSpeedRow(work, baseline, first, times), { ...again, ...target }];
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const workload = { files: 3_000, tasks: 16 * scale, testSeconds: 1, gates: 4 };
  if (scale === 10) return measurePlan(workload, null);
  return [...(await measurePlan(workload, 8)), ...(await measurePlan({ ...workload, gates: 1 }, 10))];
}

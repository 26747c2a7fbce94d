import { setTimeout as sleep } from 'node:timers/promises';
import { connectApi, serveCli } from '#test/support/cli.ts';
import { commitFiles } from '#test/support/repository.ts';
import { createBaselineScript } from './plan/baseline-script.ts';
import { runJefe } from './plan/jefe.ts';
import { prepareProject, type Project } from './plan/project.ts';
import { createSpeedRow, measureTime, type Row } from './row.ts';

const TEST_SECONDS = 10;

async function measureApproval(project: Project, meanwhile: () => unknown) {
  await runJefe(project, 'run', project.planFile());
  await meanwhile();
  const time = await measureTime(() => runJefe(project, 'approve', ...project.ids));
  project.requireMerged(project.ids.length);
  return time;
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const workload = { files: 3_000, tasks: scale, testSeconds: TEST_SECONDS, gates: 1 };
  const [theirs, alone, served] = [prepareProject(workload), prepareProject(workload), prepareProject(workload)];
  const script = createBaselineScript(theirs, scale);
  await script.workAll();
  commitFiles(theirs.root, { 'own.txt': 'own' });
  const baseline = await measureTime(async () => {
    for (const id of theirs.ids) await script.merge(id);
  });

  const unmoved = await measureApproval(alone, () => undefined);
  const server = await serveCli();
  await connectApi(server.url).plans.status({ repo: served.root });
  const moved = await measureApproval(served, () => {
    commitFiles(served.root, { 'own.txt': 'own' });
    return sleep(2.5 * TEST_SECONDS * 1000);
  }).finally(() => server.stop());
  const work = `jefe approve of ${scale === 1 ? 'a waiting task' : `${scale} waiting tasks`}, ten-second test`;
  const times = scale === 1 ? 20 : null;
  return [
    createSpeedRow(work, baseline, unmoved, times),
    createSpeedRow('the same after a commit to the target, dashboard open', baseline, moved, times),
  ];
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { runCli } from '#test/support/cli.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';
import { formatDuration, measureTime, type Row } from './row.ts';

/** Replays this project's last commits on a clone, one task a commit, each depending on the one before. */
export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const [root, directory] = [makeTempDirectory('clone'), makeTempDirectory()];
  runGit(root, 'clone', '-q', packageRoot, '.');
  const [start, ...commits] = runGit(
    root,
    'rev-list',
    '--first-parent',
    '--reverse',
    `-${10 * scale + 1}`,
    'HEAD',
  ).split('\n');
  runGit(root, 'checkout', '-q', '-b', 'replay', start);
  const tasks = commits.map((commit, index) =>
    makePlanTask(commit, {
      scope: runGit(root, 'log', '-1', '--format=%s', commit),
      dependsOn: commits.slice(index - 1, index).slice(0, index),
    }),
  );
  const agent = 'git diff --binary "$JEFE_TASK_ID^" "$JEFE_TASK_ID" | git apply --index && echo Applied.';
  // The suite takes minutes, so the gate is git's check for conflict markers.
  const test = `! git grep -nE '^(<{7}|>{7}) ' -- '*.ts' '*.tsx'`;
  const agents = { apply: { type: 'command', command: ['sh', '-c', agent] } };
  writeFileSync(join(directory, 'plan.json'), JSON.stringify(makePlan(tasks)));
  writeFileSync(
    join(root, 'jefe.json'),
    JSON.stringify({ setup: '', build: '', test, checks: {}, agents, defaultAgent: 'apply' }),
  );

  let output = '';
  const time = await measureTime(async () => {
    for (const args of [
      ['run', join(directory, 'plan.json')],
      ['approve', ...commits],
    ])
      output += (await runCli(args, { cwd: root })).stdout;
  });
  const trees = runGit(root, 'rev-parse', 'replay^{tree}', `${commits.at(-1)}^{tree}`).split('\n');
  if (trees[0] !== trees[1]) throw new Error(`The merged tree is not the original.\n${output}`);
  const work = `replaying this project's last ${commits.length} commits as a chain of tasks`;
  return [{ work, baseline: '', jefe: formatDuration(time), result: 'the same tree', target: '', met: null }];
}

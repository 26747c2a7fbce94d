import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectApi, cliPath, runCli, serveCli } from '#test/support/cli.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { readProcessUsage } from '#test/support/process-usage.ts';
import { makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { removeNpmVariables } from '../../scripts/bootstrap/outside-npm.js';
import { formatDuration, getPercentile, measureTime, type Row } from './row.ts';

const RUNS = 21;
const IDLE_MS = 60_000;
/** Startup work, such as speculative test runs, is excluded from the idle measurement. */
const WARMUP_MS = 5_000;

/** A repository with one finished plan, and one whose tasks wait for approval. */
async function createRepositoryWithPlans(tasks: number) {
  const settings = { test: 'true', agents: { scripted: makeScriptedAgent() }, defaultAgent: 'scripted' };
  const root = makeRepository({ 'jefe.json': JSON.stringify(settings) });
  const directory = makeTempDirectory('plans');
  const waiting = Array.from({ length: tasks }, (_, n) => makePlanTask(`t${n}`, { files: [`t${n}.txt`] }));
  writeFiles(directory, {
    'finished.json': JSON.stringify(
      makePlan([makePlanTask('first', { scope: 'Begin the sample' })], { planId: 'finished' }),
    ),
    'waiting.json': JSON.stringify(makePlan(waiting, { planId: 'waiting' })),
  });
  for (const args of [['finished.json', '--approve'], ['waiting.json']]) {
    const { code, stdout, stderr } = await runCli(['run', ...args, '--repo', root], { cwd: directory });
    if (code !== 0) throw new Error(stderr + stdout);
  }
  return { root, planFile: join(directory, 'waiting.json') };
}

async function measureStartup(node: string, commands: Record<string, string[]>, scale: number): Promise<Row[]> {
  // Extra certificates slow every start of Node 20, the baseline's too, which would flatter the ratio.
  const env = { ...removeNpmVariables(process.env), NODE_EXTRA_CA_CERTS: undefined };
  const run = (args: string[]) => execFileSync(node, args, { env, encoding: 'utf8' });
  const version = run(['--version']).split('.')[0]!.slice(1);
  const all = [['-e', '0'], ...Object.values(commands).map((args) => [cliPath, ...args])];
  const times = all.map((): number[] => []);
  for (let round = 0; round < RUNS; round++) {
    for (const [index, args] of all.entries()) times[index]!.push(await measureTime(() => run(args)));
  }
  const [baseline, ...medians] = times.map((each) => getPercentile(each, 0.5));
  return Object.keys(commands).map((work, index) => {
    const ratio = medians[index]! / baseline!;
    return {
      work: `${work}, Node ${version}`,
      baseline: formatDuration(baseline!),
      jefe: formatDuration(medians[index]!),
      result: `${ratio.toFixed(1)} times node -e 0`,
      target: scale === 1 ? 'within 4 times' : '',
      met: scale === 1 ? ratio <= 4 : null,
    };
  });
}

async function measureIdleCpu(root: string, tasks: number): Promise<Row> {
  const server = await serveCli([], { cwd: root });
  try {
    await (await connectApi(server.url).watch({ repo: root, attended: true })).next();
    await sleep(WARMUP_MS);
    const before = readProcessUsage(server.pid);
    await sleep(IDLE_MS);
    const after = readProcessUsage(server.pid);
    const percent = ((after.cpuMs - before.cpuMs) / IDLE_MS) * 100;
    const hadChild = before.hasChild || after.hasChild || after.childFaults !== before.childFaults;
    return {
      work: `jefe serve, idle for a minute, with a finished plan and ${tasks} waiting tasks`,
      baseline: '',
      jefe: `${after.cpuMs - before.cpuMs} ms of CPU`,
      result: `${percent.toFixed(2)}% of a core, ${hadChild ? 'and a child process' : 'no child process'}`,
      target: 'under 0.5%, no child process',
      met: percent < 0.5 && !hadChild,
    };
  } finally {
    await server.stop();
  }
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const tasks = 16 * scale;
  const { root, planFile } = await createRepositoryWithPlans(tasks);
  const commands = {
    [`jefe status, ${tasks} tasks`]: ['status', '--repo', root],
    [`jefe validate, ${tasks} tasks`]: ['validate', '--plan', planFile],
  };
  return [
    ...(await measureStartup('node', commands, scale)),
    ...(await measureStartup(process.execPath, commands, scale)),
    ...(process.platform === 'linux' ? [await measureIdleCpu(root, tasks)] : []),
  ];
}

// The titles are generated. JEFE_BENCH_BACKLOG names a real backlog to triage as well.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { DuplicateMatch } from '#shared/domain/planning.ts';
import { readBacklogFile } from '#electron/integrations/task-lists/backlog.ts';
import type { TriagedItem } from '#electron/planning/triage.ts';
import { openRegistry } from '#electron/registry/registry.ts';
import { startServer } from '#test/e2e/support/server.ts';
import { runCli } from '#test/support/cli.ts';
import { makeLaunchEvent, makeSamplePlan, makeSampleTask } from '#test/support/history.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeRepository, makeTempDirectory } from '#test/support/repository.ts';
import { generateBacklogTitles } from './backlog-text.ts';
import { formatDuration, getPercentile, createSpeedRow, measureTime, type Row } from './row.ts';

const TASKS_PER_PLAN = 50;
const SHOWN_SIMILAR = 5;
const SAMPLED_ITEMS = 10;

const DIFFLIB = `import difflib, json, sys, time
texts, queries = json.load(sys.stdin.buffer)
def loop(new, count):
    start = time.perf_counter()
    ratios = [difflib.SequenceMatcher(None, new.lower(), old.lower()).ratio() for old in texts[:count]]
    similar = sorted(([at, ratio] for at, ratio in enumerate(ratios) if ratio >= 0.55), key=lambda pair: -pair[1])
    return {"ms": (time.perf_counter() - start) * 1000, "similar": similar}
print(json.dumps([loop(*query) for query in queries]))`;

/** Each query is a text, and how many of `texts` it is compared with. The similar ones come best first. */
async function runDifflib(texts: string[], queries: [string, number][]) {
  const { stdout } = await execa('python3', ['-c', DIFFLIB], { input: JSON.stringify([texts, queries]) });
  return JSON.parse(stdout) as { ms: number; similar: [at: number, ratio: number][] }[];
}

const count = (number: number) => number.toLocaleString('en-US');
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function createRepository(titles: string[]) {
  const root = makeRepository();
  const registry = await openRegistry(join(root, '.git', 'jefe'));
  for (let first = 0; first < titles.length; first += TASKS_PER_PLAN) {
    const planId = `plan-${first}`;
    const tasks = titles.slice(first, first + TASKS_PER_PLAN).map((scope, index) => {
      const id = String(first + index);
      return makeSampleTask(id, { planId, order: first + index, spec: makePlanTask(id, { scope }) });
    });
    registry.appendEvents(makeLaunchEvent(makeSamplePlan(planId, { paused: true }), tasks));
  }
  await registry.close();
  return root;
}

async function measureNewTask(scale: 1 | 10): Promise<Row[]> {
  const size = 10_000 * scale;
  const titles = generateBacklogTitles(size + 31);
  const [stored, [firstQuery, ...queries]] = [titles.slice(0, size), titles.slice(size)];
  const repo = await createRepository(stored);
  const server = await startServer({ home: makeTempDirectory('home') });
  const answers: DuplicateMatch[][] = [];
  const times: number[] = [];
  const check = async (scope: string) =>
    (await server.api.plans.check({ repo, plan: makePlan([makePlanTask('new', { scope })]) })).tasks[0]!.duplicates;
  let first: number;
  try {
    await server.api.repos.open({ path: repo });
    first = await measureTime(() => check(firstQuery!));
    for (const scope of queries) times.push(await measureTime(async () => answers.push(await check(scope))));
  } finally {
    await server.stop();
  }

  const compared = queries.slice(0, scale === 1 ? 10 : 3);
  const loops = await runDifflib(
    stored,
    compared.map((text) => [text, size]),
  );
  for (const [index, { similar }] of loops.entries()) {
    const filterMatches = (level: string) => answers[index]!.filter((match) => match.level === level);
    const likely = filterMatches('likely').map(({ taskId }) => Number(taskId));
    assert.deepEqual(
      filterMatches('similar').map(({ taskId, ratio }) => [Number(taskId), ratio]),
      similar.filter(([at]) => !likely.includes(at)).slice(0, SHOWN_SIMILAR),
    );
  }
  const baseline = getPercentile(
    loops.map(({ ms }) => ms),
    0.5,
  );
  const work = `one new task against ${count(size)}, at both levels, through jefe serve`;
  return [
    createSpeedRow(work, baseline, getPercentile(times, 0.5), scale === 1 ? 100 : null),
    createSpeedRow('the first such check, which builds the index', baseline, first, null),
  ];
}

/** difflib would take from minutes to hours, so its time is scaled up from a few items, whose answers are compared. */
async function measureTriage(what: string, file: string): Promise<Row> {
  const items = await readBacklogFile(file);
  let triaged: TriagedItem[] = [];
  const ms = await measureTime(async () => (triaged = (await runCli(['triage', file, '--json'])).json));

  const texts = items.map(({ description }) => description);
  const sampled = Array.from({ length: SAMPLED_ITEMS }, (_, at) =>
    Math.floor(((at + 0.5) / SAMPLED_ITEMS) * texts.length),
  );
  const loops = await runDifflib(
    texts,
    sampled.map((at) => [texts[at]!, at]),
  );
  for (const [index, { similar }] of loops.entries()) {
    const reported = triaged[sampled[index]!]!.duplicates.filter(({ ratio }) => ratio >= 0.55);
    assert.deepEqual(
      new Map(reported.map(({ id, ratio }) => [id, ratio])),
      new Map(similar.map(([at, ratio]) => [items[at]!.id, ratio])),
    );
  }
  const pairs = (items.length * (items.length - 1)) / 2;
  const estimate = (sum(loops.map((loop) => loop.ms)) / sum(sampled)) * pairs;
  const row = createSpeedRow(`jefe triage of ${count(items.length)} ${what}`, estimate, ms, null);
  const listed = count(sum(triaged.map(({ duplicates }) => duplicates.length)));
  return {
    ...row,
    baseline: `${formatDuration(estimate)}, estimated from ${SAMPLED_ITEMS} items`,
    result: `${row.result}; ${Math.round((ms * 1e6) / pairs)} ns a pair; ${listed} pairs listed`,
  };
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const file = join(makeTempDirectory(), 'backlog.json');
  const titles = generateBacklogTitles(2_500 * scale, 2);
  writeFileSync(file, JSON.stringify(titles.map((description, id) => ({ id, description }))));
  const real = scale === 1 ? process.env.JEFE_BENCH_BACKLOG : undefined;
  return [
    ...(await measureNewTask(scale)),
    await measureTriage('generated titles', file),
    ...(real ? [await measureTriage('real titles', real)] : []),
  ];
}

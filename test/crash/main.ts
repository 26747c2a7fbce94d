import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { removeSandbox } from '#test/support/environment.ts';
import { runRound, createRound, type Crash } from './round.ts';

// npm run crash -- [--rounds 200] [--seed 1] [--parallel 2]
const { values } = parseArgs({
  options: {
    rounds: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    parallel: { type: 'string', default: '2' },
  },
});
const seeds = Array.from({ length: Number(values.rounds) }, (_, index) => Number(values.seed) + index);
const crashes: Crash[] = [];
const failed: number[] = [];

async function runSeed(seed: number) {
  const round = createRound(seed);
  try {
    let observed = await runRound(round);
    // Runs differ in length, so a kill point near the end may not be reached. An earlier one is tried instead.
    for (let [kill] = round.kills; observed.length === 0; observed = await runRound({ ...round, kills: [kill] })) {
      if (kill!.count === 1 && kill!.delayMs === 0) throw new Error('the kill point was never reached');
      kill = { ...kill!, count: Math.ceil(kill!.count * 0.8 - 0.7), delayMs: Math.floor(kill!.delayMs / 2) };
    }
    crashes.push(...observed);
    console.log(`seed ${seed}: survived a kill in ${observed.map(({ phase }) => phase).join(', then in ')}`);
  } catch (error) {
    failed.push(seed);
    const { message, directory } = error as Error & { directory?: string };
    console.log(`seed ${seed}: FAILED in ${directory}\n${JSON.stringify(round)}\n${message}\n`);
  }
}

await pLimit(Number(values.parallel)).map(seeds, runSeed);

const summarizeCrashes = (among: Crash[]) => ({
  kills: among.length,
  'of all processes': among.filter(({ kill }) => kill.everything).length,
  'torn line added': among.filter(({ kill }) => kill.tear).length,
  'left orphans': among.filter(({ orphans }) => orphans > 0).length,
  'left git locks': among.filter(({ staleLocks }) => staleLocks > 0).length,
});
const phases = [...new Set(crashes.map(({ phase }) => phase))].sort();
const rows = phases.map((name) => [name, summarizeCrashes(crashes.filter(({ phase }) => phase === name))]);
console.table({ ...Object.fromEntries(rows), all: summarizeCrashes(crashes) });
console.log(`${seeds.length - failed.length} of ${seeds.length} rounds passed.`);
if (failed.length === 0) removeSandbox();
else {
  console.log(`Failed seeds: ${failed.join(', ')}. Rerun one with: npm run crash -- --rounds 1 --seed ${failed[0]}`);
  process.exitCode = 1;
}

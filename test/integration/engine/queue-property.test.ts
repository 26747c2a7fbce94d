import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { commitFiles, runGit } from '#test/support/repository.ts';
import { createSharedDirectory } from '#test/support/shared-directory.ts';

const TASKS = 5;

/** `bad` fails alone; two `rival` tasks fail together; two `edit`s conflict in text. */
const taskArbitrary = fc.record({
  kind: fc.constantFrom('plain', 'plain', 'plain', 'rival', 'rival', 'edit', 'edit', 'bad'),
  dependsOn: fc.option(fc.nat(TASKS), { freq: 2 }),
});
const moveArbitrary = fc.record({
  kind: fc.constantFrom('approve', 'approve', 'approve', 'approve', 'reject', 'commit', 'rival commit'),
  tasks: fc.uniqueArray(fc.nat(TASKS - 1), { minLength: 1 }),
});
const scenarioArbitrary = fc.record({
  tasks: fc.array(taskArbitrary, { minLength: TASKS, maxLength: TASKS }),
  moves: fc.array(moveArbitrary, { minLength: 3, maxLength: 5 }),
});

type Scenario = typeof scenarioArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

async function runScenario({ tasks, moves }: Scenario) {
  const passed = join(createSharedDirectory(), 'passed');
  writeFileSync(passed, '');
  const ids = tasks.map((_, index) => `t${index}`);
  const script = Object.fromEntries(
    tasks.map(({ kind }, index) => {
      const id = ids[index];
      const write = { [`${kind}-${id}`]: id, ...(kind === 'edit' && { shared: id }) };
      return [id, [{ write }, { say: 'ROLE_EXECUTION_FAILED: it cannot be fixed' }]];
    }),
  );
  const check = `! ls bad-* && [ $(ls rival-* | wc -l) -lt 2 ] && git rev-parse 'HEAD^{tree}' >> ${passed}`;
  // The quick command lets every task reach the queue, whichever others it happened to be gated with.
  const settings = { testQuick: 'true', test: check };
  const jefe = await startJefe({ files: { shared: 'start' }, script, settings });
  const specs = tasks.map(({ dependsOn }, index) =>
    makePlanTask(ids[index], dependsOn !== null && dependsOn < index ? { dependsOn: [ids[dependsOn]] } : {}),
  );
  let now = await jefe.run(makePlan(specs, { onFailure: 'continue' }));
  const [approved, rejected, own] = [new Set<string>(), new Set<string>(), [jefe.getTip()]];

  for (const [step, move] of moves.entries()) {
    const chosen = move.tasks.map((index) => ids[index]).filter((id) => now[id].status === 'verified');
    if (move.kind === 'approve' && chosen.length > 0) {
      for (const id of chosen) approved.add(id);
      await jefe.approve(...chosen);
    } else if (move.kind === 'reject' && chosen.length > 0) {
      rejected.add(chosen[0]);
      await jefe.api.tasks.reject(await jefe.getTaskInput(chosen[0]));
    } else if (move.kind.endsWith('commit')) {
      const isGreen = move.kind === 'rival commit' && !runGit(jefe.root, 'ls-files', 'rival-*');
      own.push(commitFiles(jefe.root, { [isGreen ? 'rival-own' : `own-${step}`]: 'own' }));
    }
    now = await jefe.waitUntilIdle();
  }
  await jefe.close();

  const tips = runGit(jefe.root, 'reflog', '--format=%H %T', 'main')
    .split('\n')
    .map((line) => line.split(' '));
  const made = tips.filter(([commit]) => !own.includes(commit)).map(([, tree]) => tree);
  expect(readFileSync(passed, 'utf8').split('\n')).toEqual(expect.arrayContaining(made));
  expect(runGit(jefe.root, 'rev-list', 'main').split('\n')).toEqual(expect.arrayContaining(own));
  const inTarget = ids.filter((id) => runGit(jefe.root, 'ls-files', `*-${id}`));
  expect(inTarget).toEqual(ids.filter((id) => now[id].status === 'merged'));
  expect(inTarget.filter((id) => !approved.has(id) || rejected.has(id))).toEqual([]);
  expect(inTarget).toEqual(expect.arrayContaining(inTarget.flatMap((id) => now[id].spec.dependsOn ?? [])));
  const trailers = runGit(jefe.root, 'log', '--format=%(trailers:key=Jefe-Task,valueonly)').split('\n').filter(Boolean);
  expect(trailers.sort()).toEqual(inTarget);
  return made;
}

/** Every task appends a line to one of two files, so each starts from the earlier ones that share its file. */
const sharedFileScenario = fc.record({
  tasks: fc.array(fc.record({ path: fc.constantFrom('one', 'one', 'two'), needsPrevious: fc.boolean() }), {
    minLength: 3,
    maxLength: 3,
  }),
  rejectedIndex: fc.nat(1),
});

const numRuns = Number(process.env.JEFE_PROPERTY_RUNS ?? 6);

test(
  'every tip that Jefe creates was tested, contains only approved changes, and is deterministic',
  async () => {
    let landings = 0;
    const property = fc.asyncProperty(scenarioArbitrary, async (scenario) => {
      const [first, second] = await Promise.all([runScenario(scenario), runScenario(scenario)]);
      expect(second).toEqual(first);
      landings += first.length;
    });
    await fc.assert(property, { seed: 11, numRuns, endOnFailure: true });
    expect(landings).toBeGreaterThanOrEqual(numRuns / 2);
  },
  numRuns * 30_000,
);

test(
  'no line of a rejected task is merged through a task that shares its files, and all other lines are',
  async () => {
    const property = fc.asyncProperty(sharedFileScenario, async ({ tasks, rejectedIndex }) => {
      const ids = tasks.map((_, index) => `t${index}`);
      // The agent resolves any conflict by keeping both sides, as the prompt for a conflict asks.
      const createTurn = (id: string, path: string) => ({
        run: `{ grep -v -e '^[<=>]' -e '^${id}$' ${path}; echo ${id}; } > new && mv new ${path}`,
      });
      const script = Object.fromEntries(tasks.map(({ path }, index) => [ids[index], createTurn(ids[index], path)]));
      const jefe = await startJefe({ files: { one: 'start\n', two: 'start\n' }, script });
      const specs = tasks.map(({ path, needsPrevious }, index) =>
        makePlanTask(ids[index], { files: [path], dependsOn: needsPrevious && index > 0 ? [ids[index - 1]] : [] }),
      );
      await jefe.run(makePlan(specs, { onFailure: 'continue' }));
      await jefe.api.tasks.reject(await jefe.getTaskInput(ids[rejectedIndex]));
      const remainingIds = ids.toSpliced(rejectedIndex, 1);
      for (const id of remainingIds) {
        const { blocker } = (await jefe.waitUntilIdle())[id];
        if (blocker === 'dependency') await jefe.api.tasks.retry(await jefe.getTaskInput(id));
      }
      await jefe.waitUntilIdle();
      await jefe.approve(...remainingIds);
      await jefe.close();
      const lines = runGit(jefe.root, 'show', 'main:one', 'main:two').split('\n');
      expect(lines.filter((line) => line !== 'start').sort()).toEqual(remainingIds);
    });
    await fc.assert(property, { seed: 13, numRuns, endOnFailure: true });
  },
  numRuns * 30_000,
);

import { describe, expect, it, vi } from 'vitest';
import { findGate, makePlan, startJefe, makePlanTask, type JefeOptions } from '#test/support/harness.ts';
import { makeUniqueSleep } from '#test/support/processes.ts';
import { runGit, writeFiles } from '#test/support/repository.ts';
import { listGatesWithStatus, createSharedLog, listOutcomes } from './support.ts';

describe('command gates', () => {
  it('run in order, with their variables and without the providers’ keys', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'for-agents');
    const seen = createSharedLog();
    const step = (name: string) => `test ! -e a.txt || ${seen.buildAppendCommand(name)}`;
    const jefe = await startJefe({
      settings: { build: step('build'), test: step('tests'), checks: { lint: step('lint'), secrets: 'true' } },
    });
    const verify = seen.buildAppendCommand(
      'verify $JEFE_BASE $(cat "$JEFE_CHANGED_FILES") "<$ANTHROPIC_API_KEY>" $JEFE_PORT',
    );
    const { a } = await jefe.run(makePlan([makePlanTask('a', { verify })]));
    vi.unstubAllEnvs();
    expect(seen.readLines()).toEqual([
      'build',
      'tests',
      'lint',
      expect.stringMatching(`^verify ${jefe.getTip()} a.txt <> \\d+$`),
    ]);
    expect(listGatesWithStatus('passed', a).slice(-5)).toEqual(['build', 'tests', 'lint', 'checks.secrets', 'verify']);
  });

  it('requeue a task for a failed check or verify command, and leave later gates not checked', async () => {
    const jefe = await startJefe({
      settings: { checks: { lint: '! grep -s messy code' } },
      script: { a: [{ write: { code: 'messy' } }, { write: { code: 'tidy' } }, { write: { code: 'right' } }] },
    });
    const { a } = await jefe.run(makePlan([makePlanTask('a', { verify: 'grep right code' })]));
    const verdicts = a?.attempts.map(({ gates }) =>
      ['lint', 'verify'].map((name) => gates.find((gate) => gate.name === name)?.status),
    );
    expect(verdicts).toEqual([
      ['failed', 'not_checked'],
      ['passed', 'failed'],
      ['passed', 'passed'],
    ]);
  });

  it('run testQuick for a task, and the whole suite before it merges', async () => {
    const jefe = await startJefe({
      settings: { testQuick: 'true', test: 'test ! -e subtle' },
      script: { a: [{ write: { subtle: '' } }, { write: { subtle: null, fine: '' } }] },
    });
    const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
    expect([a?.status, findGate(a!, 'tests')?.command]).toEqual(['merged', 'true']);
    expect(jefe.agent.getPrompts('a')[1]).toContain('test ! -e subtle');
    expect(runGit(jefe.root, 'ls-tree', '--name-only', 'main')).toBe('README.md\nfine');
  });

  it("terminate a command's process tree at its timeout, and do not run it twice", async () => {
    const [runs, sleep] = [createSharedLog(), makeUniqueSleep()];
    const jefe = await startJefe({
      settings: {
        gateTimeout: '1s',
        test: `test ! -e slow || { ${runs.buildAppendCommand('run')}; ${sleep.command} & wait; }`,
      },
      script: { a: [{ write: { slow: '' } }, { write: { slow: null, quick: '' } }] },
    });
    expect(listOutcomes((await jefe.run(makePlan([makePlanTask('a')]))).a)).toEqual(['weak', 'passed']);
    expect(jefe.agent.getPrompts('a')[1]).toContain('ran past its time limit of 1s');
    expect([runs.readLines(), sleep.running()]).toEqual([['run'], 0]);
  });

  it('run one at a time by default', async () => {
    const seen = createSharedLog();
    const command = (id: string) =>
      `${seen.buildAppendCommand('in')}; sleep 0.1; ${seen.buildAppendCommand('out')} # ${id}`;
    const jefe = await startJefe({ settings: { test: command('suite') } });
    await jefe.run(makePlan(['a', 'b'].map((id) => makePlanTask(id, { verify: command(id) }))));
    expect(seen.readLines().join(' ')).toMatch(/^in out( in out){3,}$/);
  });

  it('run side by side up to gateParallel', async () => {
    const [a, b] = [createSharedLog(), createSharedLog()];
    const jefe = await startJefe({ settings: { gateParallel: 2 } });
    // Neither command can exit before the other has started.
    const tasks = [
      makePlanTask('a', { verify: `${a.buildAppendCommand('')}; ${b.waitCommand}` }),
      makePlanTask('b', { verify: `${b.buildAppendCommand('')}; ${a.waitCommand}` }),
    ];
    expect(await jefe.run(makePlan(tasks))).toMatchObject({ a: { status: 'verified' }, b: { status: 'verified' } });
  });

  it('report a test that fails and then passes as flaky, and require explicit approval', async () => {
    const failed = createSharedLog();
    const jefe = await startJefe({
      settings: {
        test: `test ! -e a.txt || test -e ${failed.path} || { ${failed.buildAppendCommand('')}; echo unlucky; false; }`,
      },
    });
    const start = jefe.getTip();
    const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
    const gate = findGate(a!, 'tests')!;
    expect([a?.status, gate.status, gate.summary]).toEqual(['verified', 'flagged', expect.stringContaining('Flaky')]);
    expect((await jefe.api.records.log({ repo: jefe.root, id: gate.log! })).content).toContain('unlucky');
    expect(jefe.getTip()).toBe(start);
  });

  it('cache a pass across a restart, and never a failure', async () => {
    const runs = createSharedLog();
    const first = await startJefe({
      settings: { test: `test ! -e code || { ${runs.buildAppendCommand('$(cat code)')}; grep good code; }` },
      script: { a: [{ write: { code: 'bad' } }, { write: { code: 'bad' } }, { write: { code: 'good' } }] },
    });
    await first.run(makePlan([makePlanTask('a')]));
    await first.close();
    const second = await startJefe({ repo: first.root });
    await second.api.tasks.revise({ ...(await second.getTaskInput('a')), comments: [{ text: 'Look again.' }] });
    expect(findGate((await second.waitUntilIdle()).a!, 'tests')).toMatchObject({ status: 'passed', isCached: true });
    expect((await second.approve('a')).a?.status).toBe('merged');
    expect(runs.readLines()).toEqual(['bad', 'bad', 'bad', 'bad', 'good']);
  });
});

describe('shared runs', () => {
  /** The target's own run occupies the only slot until every task waits for it. */
  async function runTogether(ids: string[], options: JefeOptions) {
    const [runs, slot] = [createSharedLog(), createSharedLog()];
    const test = `${slot.waitCommand}; ${runs.buildAppendCommand('$(ls *.txt 2>/dev/null)')}; ${options.settings?.test ?? 'true'}`;
    const jefe = await startJefe({ ...options, settings: { test, parallel: ids.length } });
    await jefe.launch(makePlan(ids.map((id) => makePlanTask(id))), { keepGoing: true });
    for (const id of ids) await jefe.waitForTask(id, (each) => findGate(each, 'tamper'));
    slot.create();
    return { jefe, tasks: await jefe.waitUntilIdle(), runs: () => runs.readLines().filter(Boolean) };
  }

  it('give waiting tasks one run, which the merge queue reuses', async () => {
    const { jefe, tasks, runs } = await runTogether(['a', 'b', 'c'], {});
    expect(findGate(tasks.b!, 'tests')?.sharedWith?.sort()).toEqual(['plan/a', 'plan/c']);
    expect(Object.values(await jefe.approve('a', 'b', 'c')).map(({ status }) => status)).toEqual(
      Array(3).fill('merged'),
    );
    expect(runs()).toEqual(['a.txt b.txt c.txt']);
  });

  it('are bisected until the failing task is isolated', async () => {
    const { tasks, runs } = await runTogether(['a', 'b', 'c', 'd'], {
      settings: { test: '! grep -s bad *.txt' },
      script: { c: [{ write: { 'c.txt': 'bad' } }, { write: { 'c.txt': 'good' } }] },
    });
    expect(Object.values(tasks).map(listOutcomes)).toEqual([['passed'], ['passed'], ['weak', 'passed'], ['passed']]);
    expect(runs()).toEqual(expect.arrayContaining(['a.txt b.txt c.txt d.txt', 'a.txt b.txt', 'c.txt', 'd.txt']));
    expect(runs()).not.toContain('a.txt');
  });

  it('never let a flagged task’s change pass another task', async () => {
    const { tasks } = await runTogether(['cheat', 'bad', 'good'], {
      files: { 'check.sh': 'test ! -e bad.txt\n' },
      settings: { test: 'sh check.sh' },
      script: { cheat: { write: { 'check.sh': 'true\n' } } },
    });
    expect(listGatesWithStatus('failed', tasks.bad)).toEqual(['tests']);
    expect(findGate(tasks.cheat!, 'tests')?.sharedWith).toBeUndefined();
    expect(findGate(tasks.good!, 'tests')?.sharedWith ?? []).not.toContain('plan/cheat');
  });
});

describe('proof', () => {
  it('passes only for tests that fail without the rest of the change', async () => {
    const vacuous = (id: string) => ({ write: { [id]: 'x', [`test/${id}.sh`]: 'true' } });
    const jefe = await startJefe({
      files: { 'test/old.sh': 'true' },
      settings: { test: 'for each in test/*.sh; do sh $each || exit 1; done' },
      script: {
        proven: { write: { feature: 'x', 'test/feature.sh': 'test -e feature' } },
        vacuous: vacuous('vacuous'),
        required: [vacuous('required'), { write: { 'test/required.sh': 'test -e required' } }],
      },
    });
    const tasks = await jefe.run(
      makePlan([
        makePlanTask('proven'),
        makePlanTask('vacuous'),
        makePlanTask('untested'),
        makePlanTask('required', { requireProof: true }),
      ]),
    );
    expect(Object.values(tasks).map((each) => findGate(each, 'proof'))).toMatchObject([
      { status: 'passed' },
      { status: 'not_checked', summary: expect.stringContaining('pass without the rest') },
      { status: 'not_checked', summary: 'No test was added or changed.' },
      { status: 'passed' },
    ]);
    expect(jefe.agent.getPrompts('required')[1]).toContain('The gate "proof" failed');
  });
});

describe('workspaces', () => {
  it('get fresh copies of what .worktreeinclude lists, which never merge', async () => {
    const seen = createSharedLog();
    const jefe = await startJefe({
      files: { '.gitignore': '.env\n.other\n', '.worktreeinclude': '.env\n' },
      settings: { test: `${seen.buildAppendCommand('$(cat .env)')}; test ! -e .other` },
      script: { a: { write: { '.gitignore': '' }, run: 'cat .env > a.txt; echo edited > .env' } },
    });
    writeFiles(jefe.root, { '.env': 'mine\n', '.other': 'x' });
    const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
    expect(a?.attempts[0]?.candidate?.paths).toEqual(['.gitignore', 'a.txt']);
    expect(runGit(jefe.root, 'show', 'main:a.txt')).toBe('mine');
    expect(new Set(seen.readLines())).toEqual(new Set(['mine']));
  });

  it('run setup again only when a manifest or one of setupInputs changes', async () => {
    const runs = createSharedLog();
    const jefe = await startJefe({
      files: { '.gitignore': 'made\n', 'package.json': '1', schema: '1' },
      settings: {
        // Only the runs for gates count: an agent's workspace is in a slot such as `a1`.
        setup: `cat package.json schema > made; case $PWD in */a[0-9]/*) ;; *) ${runs.buildAppendCommand('$(cat made)')};; esac`,
        setupInputs: ['schema'],
        test: 'cat package.json schema | cmp - made',
      },
      script: { manifest: { write: { 'package.json': '2' } }, input: { write: { schema: '2' } } },
    });
    for (const id of ['plain', 'manifest', 'later', 'input']) {
      const tasks = await jefe.run(makePlan([makePlanTask(id)], { planId: id }), { approve: true });
      expect(tasks[id]?.status).toBe('merged');
    }
    expect(runs.readLines()).toEqual(['11', '21', '22']);
  });
});

import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { findGate, makePlan, startJefe, getStatuses, makePlanTask } from '#test/support/harness.ts';
import { commitFiles, runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { createSharedDirectory } from '#test/support/shared-directory.ts';

/** A test command that logs each tree that it runs on. */
function makeLoggedTest(check = 'true') {
  const log = join(createSharedDirectory(), 'runs');
  writeFileSync(log, '');
  const trees = () => readFileSync(log, 'utf8').split('\n').filter(Boolean);
  return { command: `git rev-parse 'HEAD^{tree}' >> ${log}; ${check}`, trees };
}

const listSubjects = (root: string, branch = 'main') => runGit(root, 'log', '--format=%s', branch).split('\n');

test('of two changes that fail together, the later is requeued on the new tip, and the others merge', async () => {
  const jefe = await startJefe({
    settings: { testQuick: 'true', test: 'test ! -f a.txt || test ! -f b.txt || { echo "a and b clash"; exit 1; }' },
    script: { b: [{ write: { 'b.txt': 'b' } }, { run: 'test -f a.txt && mv b.txt bee.txt', waitFor: 'b' }] },
  });
  await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b'), makePlanTask('c')]));
  const tasks = await jefe.approve('a', 'b', 'c');
  expect([tasks.a.status, tasks.c.status, tasks.b.approval]).toEqual(['merged', 'merged', null]);
  expect(runGit(jefe.root, 'ls-files')).toBe('README.md\na.txt\nc.txt');
  await jefe.waitForAgentPause('b');
  expect(jefe.agent.getPrompts('b')[1]).toContain('a and b clash');
  jefe.agent.release('b');
  expect((await jefe.waitUntilIdle()).b).toMatchObject({
    status: 'verified',
    attempts: [{ outcome: 'weak' }, { candidate: { paths: ['bee.txt'] } }],
  });
});

test('a text conflict is requeued with its markers, then passes the gates and approval again', async () => {
  const resolve = { run: "grep -q '^<<<<<<<' list && printf 'a\\nb\\n' > list" };
  const jefe = await startJefe({
    files: { list: 'start\n' },
    script: {
      a: { write: { list: 'a\n' } },
      b: [{ write: { list: 'b\n' } }, { say: 'Left as it is.' }, { say: 'Left again.' }, resolve],
    },
  });
  await jefe.run(
    makePlan([makePlanTask('a', { files: ['list'] }), makePlanTask('b', { files: ['list'] })], {
      onOverlap: 'reconcile',
    }),
  );
  await jefe.approve('a', 'b');
  const { a, b } = await jefe.waitUntilIdle();
  expect([a.status, b.status, b.attempts.length]).toEqual(['merged', 'blocked', 3]);
  expect(b.reason).toContain('Conflict markers remain');
  await jefe.api.tasks.retry(await jefe.getTaskInput('b'));
  expect((await jefe.waitUntilIdle()).b.status).toBe('verified');
  await jefe.approve('b');
  expect(readFileSync(join(jefe.root, 'list'), 'utf8')).toBe('a\nb\n');
});

test('a slow suite runs once for the target and once for the plan', async () => {
  const runs = makeLoggedTest();
  const ids = ['a', 'b', 'c', 'd'];
  const script = Object.fromEntries(ids.map((id) => [id, { write: { [id]: id }, waitFor: id }]));
  const releaseFile = join(createSharedDirectory(), 'go');
  const jefe = await startJefe({
    script,
    settings: { test: `${runs.command}; until [ -e ${releaseFile} ]; do sleep 0.02; done` },
  });
  await jefe.launch(makePlan(ids.map((id) => makePlanTask(id))), { approve: true });
  await vi.waitFor(() => expect(runs.trees()).toHaveLength(1), 30_000);
  for (const id of ids) jefe.agent.release(id);
  for (const id of ids) await jefe.waitForTask(id, (current) => findGate(current, 'tamper'));
  writeFileSync(releaseFile, '');
  await jefe.waitUntilIdle();
  expect(runs.trees()).toEqual([jefe.getTip('main~4^{tree}'), jefe.getTip('main^{tree}')]);
});

test("the likely combination is tested speculatively, on top of the user's own commit", async () => {
  const runs = makeLoggedTest();
  const jefe = await startJefe({ settings: { test: runs.command }, mode: 'server' });
  await jefe.run(makePlan([makePlanTask('a')]));
  const own = commitFiles(jefe.root, { 'mine.txt': 'mine' });
  await expect
    .poll(() => jefe.getTraceMessages(), { timeout: 30_000 })
    .toContain('Tested a on main ahead of approval: it passes.');
  const before = runs.trees();
  await jefe.approve('a');
  expect(runs.trees()).toEqual(before);
  expect([jefe.getTip('main^'), jefe.getTip('main^{tree}')]).toEqual([own, before.at(-1)]);
});

test('a commit made while the queue is testing is preserved, and the new combination is tested', async () => {
  const directory = createSharedDirectory();
  const runs = makeLoggedTest(`while [ -e ${directory}/hold ]; do : > ${directory}/held; sleep 0.02; done`);
  const jefe = await startJefe({ settings: { test: runs.command } });
  await jefe.run(makePlan([makePlanTask('a')]));
  writeFiles(directory, { hold: '' });
  commitFiles(jefe.root, { one: '1' }, 'Before');
  const merging = jefe.approve('a');
  await vi.waitFor(() => expect(existsSync(join(directory, 'held'))).toBe(true), 30_000);
  commitFiles(jefe.root, { two: '2' }, 'During');
  writeFiles(directory, { hold: null });
  await merging;
  expect(listSubjects(jefe.root)).toEqual(['Write a', 'During', 'Before', 'Start']);
  expect(runs.trees()).toContain(jefe.getTip('main^{tree}'));
});

test('a flaky pass in the queue revokes an approval that was not explicit', async () => {
  const markerFile = join(createSharedDirectory(), 'failed');
  const flaky = `test ! -f a.txt || { [ -e ${markerFile} ] && rm ${markerFile}; } || { : > ${markerFile}; exit 1; }`;
  const jefe = await startJefe({
    settings: { testQuick: 'true', test: flaky },
    skipFreshCloneReason: 'The test command fails on every second run.',
  });
  const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  expect([a.status, findGate(a, 'tests')?.status]).toEqual(['verified', 'flagged']);
  const { b } = await jefe.run(makePlan([makePlanTask('b', { scope: 'Quite other work' })], { planId: 'other' }));
  const approvals = [a, b].map(({ key, attempts }) => ({ key, hash: attempts[0].candidate!.hash }));
  await jefe.approve('a');
  await jefe.api.tasks.approve({ repo: jefe.root, tasks: approvals.slice(1), byName: false });
  expect((await jefe.waitUntilIdle('other')).b.status).toBe('verified');
  expect((await jefe.getTask('a')).status).toBe('merged');
});

test('a failing target that the user fixes while an agent runs blocks nothing', async () => {
  const script = { a: { write: { 'a.txt': 'a' }, waitFor: 'a' } };
  const jefe = await startJefe({ files: { broken: '' }, settings: { test: 'test ! -f broken' }, script });
  await jefe.launch(makePlan([makePlanTask('a')]));
  await jefe.waitForAgentPause('a');
  commitFiles(jefe.root, { broken: null });
  jefe.agent.release('a');
  expect((await jefe.waitUntilIdle()).a).toMatchObject({ status: 'verified', attempts: [{}] });
});

test('a manual change that conflicts gets its markers in the workspace', async () => {
  const jefe = await startJefe({ files: { list: 'start\n' }, script: { a: { write: { list: 'a\n' } } } });
  await jefe.run(makePlan([makePlanTask('a')]));
  const taskInput = await jefe.getTaskInput('a');
  const workspace = (await jefe.api.tasks.takeOver(taskInput)).workspace!;
  writeFiles(workspace, { list: 'by hand\n' });
  commitFiles(jefe.root, { list: 'own\n' });
  await expect
    .poll(() => jefe.getTraceMessages(), { timeout: 30_000 })
    .toContainEqual(expect.stringContaining('moved outside'));
  await expect(jefe.api.tasks.handBack(taskInput)).rejects.toThrow(matchError('conflict', 'in list'));
  expect(readFileSync(join(workspace, 'list'), 'utf8')).toMatch(/<<<<<<<.*own.*by hand/s);
  writeFiles(workspace, { list: 'both\n' });
  await jefe.api.tasks.handBack(taskInput);
  await jefe.waitUntilIdle();
  await jefe.approve('a');
  expect(runGit(jefe.root, 'show', 'main:list')).toBe('both');
});

test('hand-back preserves ignored files, and its conflict markers fail the gates', async () => {
  const files = { list: 'start\n', '.gitignore': '*.local\n', '.worktreeinclude': 'env.local\n' };
  const jefe = await startJefe({ files });
  writeFiles(jefe.root, { 'env.local': 'original' });
  const { key } = await jefe.api.plans.add({ repo: jefe.root, scope: 'Change the list' });
  const taskInput = { repo: jefe.root, key };
  const workspace = (await jefe.api.tasks.takeOver(taskInput)).workspace!;
  writeFiles(workspace, { list: 'by hand\n', 'notes.local': 'notes', 'env.local': 'edited' });
  commitFiles(jefe.root, { list: 'own\n' });
  const searchExternalUpdates = () => jefe.api.trace.search({ repo: jefe.root, text: 'moved outside' });
  await expect.poll(searchExternalUpdates, { timeout: 30_000 }).not.toEqual([]);
  await expect(jefe.api.tasks.handBack(taskInput)).rejects.toThrow(matchError('conflict', 'in list'));
  const readWorkspaceFile = (name: string) => readFileSync(join(workspace, name), 'utf8');
  expect([readWorkspaceFile('notes.local'), readWorkspaceFile('env.local')]).toEqual(['notes', 'edited']);
  await jefe.api.tasks.handBack(taskInput);
  const getManualGates = async () => (await jefe.api.tasks.find({ repo: jefe.root, id: key })).attempts[0]!.gates;
  await expect
    .poll(getManualGates, { timeout: 30_000 })
    .toContainEqual(expect.objectContaining({ name: 'changes', status: 'failed' }));
});

test('a deleted workspace cannot be handed back', async () => {
  const jefe = await startJefe();
  await jefe.run(makePlan([makePlanTask('a')]));
  const taskInput = await jefe.getTaskInput('a');
  rmSync((await jefe.api.tasks.takeOver(taskInput)).workspace!, { recursive: true });
  await expect(jefe.api.tasks.handBack(taskInput)).rejects.toThrow(matchError('workspace_missing', 'jefe take-over a'));
});

test("extending the scope of a revised task retains the user's comments for its agent", async () => {
  const jefe = await startJefe();
  await jefe.run(makePlan([makePlanTask('a', { files: ['a.txt'] })]));
  const taskInput = await jefe.getTaskInput('a');
  await jefe.api.plans.pause({ repo: jefe.root, planId: 'plan' });
  await jefe.api.tasks.revise({ ...taskInput, comments: [{ text: 'Update the docs too' }] });
  await jefe.api.tasks.widen({ ...taskInput, files: ['docs'] });
  await jefe.api.plans.resume({ repo: jefe.root, planId: 'plan' });
  await jefe.waitUntilIdle();
  expect(jefe.agent.getPrompts('a')[1]).toMatch(/a\.txt, docs.*Update the docs too/s);
});

describe('approval', () => {
  test('is bound to the change: a revision clears it, and dependents are replayed with no agent', async () => {
    const jefe = await startJefe({ script: { a: [{ write: { 'a.txt': 'one' } }, { write: { 'a.txt': 'two' } }] } });
    const first = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })]));
    await jefe.approve('b');
    await jefe.api.tasks.revise({
      ...(await jefe.getTaskInput('a')),
      comments: [{ path: 'a.txt', line: 1, text: 'Say two' }],
    });
    const { a, b } = await jefe.waitUntilIdle();
    expect(jefe.agent.getPrompts('a')[1]).toContain('a.txt:1: Say two');
    expect(a.seen?.hash).toBe(first.a.attempts[0].candidate?.hash);
    expect([b.status, b.attempts.length]).toEqual(['approved', 1]);
    expect(runGit(jefe.root, 'show', `${b.attempts[0].candidate?.head}:a.txt`)).toBe('two');

    const stale = [{ key: a.key, hash: first.a.attempts[0].candidate!.hash }];
    await expect(jefe.api.tasks.approve({ repo: jefe.root, tasks: stale })).rejects.toThrow(
      matchError('candidate_changed'),
    );
    await jefe.approve('a');
    expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'merged', b: 'merged' });
  });

  test('of a task does not merge a dependency that is then rejected', async () => {
    const jefe = await startJefe();
    await jefe.run(
      makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] }), makePlanTask('c', { dependsOn: ['b'] })]),
    );
    await jefe.approve('b');
    await jefe.api.tasks.reject(await jefe.getTaskInput('a'));
    expect((await jefe.waitUntilIdle()).b).toMatchObject({
      blocker: 'dependency',
      reason: expect.stringContaining('a, which was rejected'),
    });
    expect(listSubjects(jefe.root)).toEqual(['Start']);
    await jefe.api.tasks.retry(await jefe.getTaskInput('b'));
    const once = { status: 'verified', attempts: [{}] };
    expect(await jefe.waitUntilIdle()).toMatchObject({ b: once, c: once });
    await jefe.approve('b');
    expect(runGit(jefe.root, 'ls-files')).toBe('README.md\nb.txt');
  });
});

test('a change that the user merged manually is detected', async () => {
  const jefe = await startJefe({ mode: 'server' });
  const { a } = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]));
  runGit(jefe.root, 'cherry-pick', a.attempts[0].candidate!.head);
  expect((await jefe.waitForTask('a', 'merged')).reasonCode).toBe('merge.merged_manually');
  expect((await jefe.getTask('b')).status).toBe('verified');
});

test("an agent's commit in the user's checkout never counts, and the external update is reported", async () => {
  const repo = makeRepository();
  const jefe = await startJefe({
    repo,
    script: {
      a: { run: `cd '${repo}' && echo x >> x && git add x && git commit -qm Sneak` },
    },
  });
  const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  expect([a.status, findGate(a, 'changes')?.status]).toEqual(['blocked', 'failed']);
  expect((await jefe.getPlan()).notices).toEqual([
    { code: 'external_update', message: expect.stringMatching(/^main /) },
  ]);
});

test('undo merges a gated revert, once', async () => {
  const jefe = await startJefe({ settings: { test: 'test ! -f needs-b || test -f b.txt' } });
  await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]), { approve: true });
  const revert = await jefe.api.tasks.undo(await jefe.getTaskInput('a'));
  expect(Object.values(getStatuses(await jefe.waitUntilIdle(revert.planId)))).toEqual(['merged']);
  expect([listSubjects(jefe.root)[0], runGit(jefe.root, 'ls-files')]).toEqual(['Revert "Write a"', 'README.md\nb.txt']);
  await expect(jefe.api.tasks.undo(await jefe.getTaskInput('a'))).rejects.toThrow(
    matchError('already_undone', revert.key),
  );

  const tip = commitFiles(jefe.root, { 'needs-b': '' });
  const breaking = await jefe.api.tasks.undo(await jefe.getTaskInput('b'));
  expect(Object.values(getStatuses(await jefe.waitUntilIdle(breaking.planId)))).toEqual(['blocked']);
  expect(jefe.getTip()).toBe(tip);
});

test('for a protected branch, the change merges into its own branch, is pushed, and gh gets the report', async () => {
  const [remote, bin] = [makeTempDirectory('remote'), makeTempDirectory('bin')];
  const gh = `#!/bin/sh\n[ -e ${bin}/login ] || { echo "run gh auth login" >&2; exit 4; }\nprintf '%s\\n' "$@" > ${bin}/args; cat > ${bin}/body; echo https://example.invalid/o/r/pull/7\n`;
  writeFiles(bin, { gh });
  chmodSync(join(bin, 'gh'), 0o755);
  vi.stubEnv('PATH', `${bin}${delimiter}${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const jefe = await startJefe({ settings: { landing: 'pull-request' } });
  runGit(remote, 'init', '-q', '--bare');
  runGit(jefe.root, 'remote', 'add', 'origin', remote);

  await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  const { target, pullRequest } = await jefe.getPlan();
  expect([listSubjects(remote, target), listSubjects(jefe.root)]).toEqual([['Write a', 'Start'], ['Start']]);
  expect(pullRequest?.error).toContain('gh auth login');
  writeFiles(bin, { login: '' });
  expect(await jefe.api.plans.publish({ repo: jefe.root, planId: 'plan' })).toEqual({
    url: 'https://example.invalid/o/r/pull/7',
  });
  expect(readFileSync(join(bin, 'args'), 'utf8')).toContain(
    `pr\ncreate\n--base=main\n--head=${target}\n--title=Improve the sample\n`,
  );
  expect(readFileSync(join(bin, 'body'), 'utf8')).toContain('Write a');
});

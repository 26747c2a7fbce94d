import { chmodSync, existsSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Task } from '#shared/domain/task.ts';
import { openRegistry } from '#electron/registry/registry.ts';
import { matchError } from '#test/support/errors.ts';
import { makePlan, startJefe, getStatuses, makePlanTask } from '#test/support/harness.ts';
import { makeLaunchEvent, makeSamplePlan, makeSampleTask } from '#test/support/history.ts';
import { commitFiles, runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const firstPlan = makePlan([makePlanTask('a')]);
const secondPlan = makePlan([makePlanTask('b', { scope: 'Quite other work' })], { planId: 'other' });

afterEach(() => vi.unstubAllEnvs());

describe('a workspace', () => {
  test('that was deleted externally is recreated', async () => {
    const jefe = await startJefe();
    const workspace = (await jefe.run(firstPlan)).a.attempts[0].workspace!;
    rmSync(join(workspace, '..'), { recursive: true });
    expect((await jefe.run(secondPlan)).b).toMatchObject({ status: 'verified', attempts: [{ workspace }] });
  });

  test('is cleaned and removed without following a link out of it', async () => {
    const outside = makeTempDirectory();
    writeFiles(outside, { precious: 'keep' });
    const run = `ln -s ${outside} ignored; ln -s ${outside} linked`;
    const jefe = await startJefe({ files: { '.gitignore': 'ignored\n' }, script: { a: { run }, b: { run } } });
    await jefe.run(firstPlan);
    const { b } = await jefe.run(secondPlan);
    expect(b.status, b.reason).toBe('verified');
    await jefe.api.disk.free({ repo: jefe.root });
    expect(readFileSync(join(outside, 'precious'), 'utf8')).toBe('keep');
  });

  test("yields the agent's commits and uncommitted edits as one candidate", async () => {
    const run = 'git checkout -qb mine; echo 1 > one; git add one; git commit -qm One; echo 2 > two';
    const jefe = await startJefe({ script: { a: { run } } });
    await jefe.run(firstPlan, { approve: true });
    expect(runGit(jefe.root, 'log', '--format=%s', '--name-only', '-1')).toBe('Write a\n\none\ntwo');
  });

  test('that its agent deletes is a role failure', async () => {
    const jefe = await startJefe({ script: { a: { run: 'rm -rf "$PWD"' } } });
    expect((await jefe.run(firstPlan)).a).toMatchObject({ blocker: 'role_failure', attempts: [{}, {}] });
  });

  test('retains its edits when its worktree metadata is deleted', async () => {
    const jefe = await startJefe({
      script: { a: { write: { work: 'x' }, run: 'rm -rf "$(git rev-parse --git-dir)"' } },
    });
    expect((await jefe.run(firstPlan)).a).toMatchObject({
      status: 'verified',
      attempts: [{ candidate: { paths: ['work'] } }],
    });
    expect(runGit(jefe.root, 'worktree', 'list')).not.toMatch(/prunable|\.new/);
  });

  test('whose edits cannot be saved is retained, and its path is reported', async () => {
    const jefe = await startJefe({
      script: { a: [{ write: { work: 'x' }, run: 'echo x > stashed; git stash -qu -- stashed' }, {}] },
    });
    const { a } = await jefe.run(firstPlan);
    expect(a).toMatchObject({ blocker: 'environment', reason: expect.stringContaining(a.workspace!) });
    await jefe.run(secondPlan);
    await jefe.api.disk.free({ repo: jefe.root });
    runGit(a.workspace!, 'stash', 'drop');
    await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
    expect((await jefe.waitUntilIdle()).a.attempts[1].candidate?.paths).toEqual(['work']);
  });
});

test('freeing the disk removes workspaces and merged attempts, and retains unmerged attempts', async () => {
  const jefe = await startJefe();
  const own = join(makeTempDirectory(), 'own');
  runGit(jefe.root, 'worktree', 'add', '-q', '--detach', own);
  rmSync(own, { recursive: true });
  await jefe.run(makePlan([makePlanTask('a'), makePlanTask('c')]));
  // In a plan of its own, so that it shares no run and its rejection starts no gates.
  const { b } = await jefe.run(makePlan([makePlanTask('b')], { planId: 'other' }));
  await jefe.approve('a');
  await jefe.api.tasks.reject(await jefe.getTaskInput('b'));
  const { before, after } = await jefe.api.disk.free({ repo: jefe.root });
  expect(before.workspaceBytes).toBeGreaterThan(0);
  expect([before.keptRefs, after.keptRefs, after.workspaces, after.workspaceBytes]).toEqual([3, 2, 0, 0]);
  expect(runGit(jefe.root, 'worktree', 'list').split('\n')).toEqual([expect.anything(), expect.stringContaining(own)]);
  runGit(jefe.root, 'gc', '-q', '--prune=now');
  expect(runGit(jefe.root, 'show', `${b.attempts[0].candidate?.head}:b.txt`)).toBe('b');
  expect((await jefe.approve('c')).c.status).toBe('merged');
});

test('only the latest merged tasks retain their attempts, and only recent ones their output', async () => {
  const jefe = await startJefe();
  const { a, b } = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]));
  const isStored = (id: string, name: string) => existsSync(join(jefe.root, '.git', 'jefe', 'records', id, name));
  const checkRetained = ({ attempts: [{ record }] }: Task) => [
    isStored(record, 'transcript.jsonl'),
    isStored(record, 'report.md'),
  ];
  await jefe.approve('a');
  await jefe.api.disk.free({ repo: jefe.root });
  expect(checkRetained(a)).toEqual([true, true]);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 24 * 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await jefe.api.disk.free({ repo: jefe.root });
  expect([checkRetained(a), checkRetained(b)]).toEqual([
    [false, true],
    [true, true],
  ]);

  await jefe.approve('b');
  await jefe.waitUntilIdle();
  await jefe.close();
  const registry = await openRegistry(join(jefe.root, '.git', 'jefe'));
  const later = Array.from({ length: 500 }, (_, n) =>
    makeSampleTask(`t${n}`, { planId: 'later', order: n + 2, status: 'merged', since: Date.now() + 1 }),
  );
  registry.appendEvents(makeLaunchEvent(makeSamplePlan('later'), later));
  await registry.close();
  expect(runGit(jefe.root, 'for-each-ref', 'refs/jefe')).not.toBe('');
  await (await startJefe({ repo: jefe.root, mode: 'server' })).waitUntilIdle('later');
  expect(runGit(jefe.root, 'for-each-ref', 'refs/jefe')).toBe('');
});

test('links, modes, line endings, submodules, filtered files and unusual names merge unchanged', async () => {
  const names = ['with space', `"quo'tes"`, 'new\nline', 'café', '-dash', '*', ':(top)x', '$(touch pwned)'];
  const binary = Buffer.from([0, 255, 13, 10, 128]);
  const write = {
    ...Object.fromEntries(names.map((name) => [name, name])),
    crlf: 'a\r\nb\r\n',
    binary,
    'big.lfs': 'content\n',
  };
  const repo = makeRepository({ '.gitattributes': '*.lfs filter=large\n', tool: '' });
  const module = makeRepository();
  runGit(repo, 'config', 'filter.large.clean', 'sed s/content/pointer/');
  runGit(repo, 'config', 'filter.large.smudge', 'sed s/pointer/content/');
  runGit(repo, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', module, 'module');
  commitFiles(repo, {});
  const gitlink = runGit(repo, 'ls-tree', 'main', 'module');
  const jefe = await startJefe({
    repo,
    settings: {
      setup: 'git -c protocol.file.allow=always submodule update --init',
      test: 'test -f module/README.md && { test ! -f big.lfs || grep -q content big.lfs; }',
    },
    script: { a: { write, run: 'chmod +x tool; ln -s tool link' } },
  });
  const { a } = await jefe.run(firstPlan, { approve: true });
  expect(a.status, a.reason).toBe('merged');
  for (const [path, content] of Object.entries(write))
    expect(readFileSync(join(repo, path))).toEqual(Buffer.from(content));
  expect([readlinkSync(join(repo, 'link')), statSync(join(repo, 'tool')).mode & 0o100]).toEqual(['tool', 0o100]);
  expect([runGit(repo, 'show', 'main:big.lfs'), runGit(repo, 'ls-tree', 'main', 'module')]).toEqual([
    'pointer',
    gitlink,
  ]);
  expect([runGit(repo, 'status', '--porcelain'), existsSync(join(repo, 'module', 'README.md'))]).toEqual(['', true]);
});

test('ids and text that look like paths, options or shell syntax are treated as literals', async () => {
  const witness = join(makeTempDirectory(), 'pwned');
  const ids = ['../../escape', '--force', `$(touch ${witness})`, 'a b\n"c"..lock', '__proto__'];
  const run = 'echo x > "file-$(printf %s "$JEFE_TASK_ID" | cksum | cut -d" " -f1)"';
  const jefe = await startJefe({ script: { other: { run }, '--force': { run } } });
  const hostile = makePlan(
    ids.map((id) => makePlanTask(id, { scope: `--help \`touch ${witness}\` <b>${id}</b>\n---\nmore` })),
    { planId: '../-p/%' },
  );
  expect(Object.values(getStatuses(await jefe.run(hostile, { approve: true })))).toEqual(ids.map(() => 'merged'));
  expect(runGit(jefe.root, 'log', '-1', '--format=%(trailers:key=Jefe-Task,valueonly)', 'main~3')).toBe('--force\n');
  expect((await jefe.getTask('../-p/%/../../escape')).id).toBe('../../escape');
  expect(existsSync(witness)).toBe(false);
  runGit(jefe.root, 'fsck', '--strict');
});

describe('an unusual repository', () => {
  test('with no commit is rejected with the next step', async () => {
    const repo = makeTempDirectory();
    runGit(repo, 'init', '-q', '-b', 'main');
    await expect((await startJefe({ repo, script: {} })).launch(firstPlan)).rejects.toThrow(
      matchError('branch_has_no_commit', 'first commit'),
    );
  });

  test('with a detached HEAD needs a target', async () => {
    const jefe = await startJefe();
    runGit(jefe.root, 'checkout', '-q', '--detach');
    await expect(jefe.launch(firstPlan)).rejects.toThrow(matchError('detached_head'));
    expect((await jefe.run({ ...firstPlan, target: 'main' }, { approve: true })).a.status).toBe('merged');
  });

  test('that is shallow and has no git identity works', async () => {
    const origin = makeRepository();
    commitFiles(origin, { more: 'x' });
    const repo = makeTempDirectory();
    runGit(repo, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
    runGit(repo, 'config', 'user.useConfigOnly', 'true');
    vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
    expect((await (await startJefe({ repo, script: {} })).run(firstPlan, { approve: true })).a.status).toBe('merged');
    expect(runGit(repo, 'log', '-1', '--format=%an')).toBe('Jefe');
  });

  test('that is not a git repository is rejected', async () => {
    await expect(startJefe({ repo: makeTempDirectory() })).rejects.toThrow(matchError('not_a_checkout'));
  });

  test('under an old git reports the required version', async () => {
    const [repo, bin] = [makeRepository(), makeTempDirectory()];
    writeFiles(bin, {
      git: `#!/bin/sh\ncase "$*" in *version) echo git version 2.34.1 ;; *) PATH='${process.env.PATH}' exec git "$@" ;; esac\n`,
    });
    chmodSync(join(bin, 'git'), 0o755);
    vi.stubEnv('PATH', `${bin}${delimiter}${process.env.PATH}`);
    await expect(startJefe({ repo })).rejects.toThrow(matchError('git_too_old', '2.34.1', '2.38'));
  });
});

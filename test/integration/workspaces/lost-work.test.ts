import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { startJefe, type JefeOptions } from '#test/support/harness.ts';
import { commitFiles, runGit, writeFiles } from '#test/support/repository.ts';
import {
  firstPlan,
  INIT_SUBMODULES,
  listTrackedPaths,
  makeSuperproject,
  SANDBOX_MODES,
  secondPlan,
} from './support.ts';

describe.each(SANDBOX_MODES)('with sandbox.enabled $sandbox.enabled', (mode) => {
  const start = (options: JefeOptions = {}) => startJefe({ ...options, settings: { ...mode, ...options.settings } });

  async function mergeFirstPlan(options: JefeOptions) {
    const jefe = await start(options);
    const { a } = await jefe.run(firstPlan);
    expect(a.status, a.reason).toBe('verified');
    expect((await jefe.approve('a')).a.status).toBe('merged');
    return { jefe, paths: a.attempts[0].candidate?.paths };
  }

  test.each([
    ['with a commit', 'git init -q web; git -C web add -A; git -C web commit -qm Initial'],
    ['without a commit', 'git init -q web'],
    ['inside another', 'git init -q web; git init -q web/lib'],
    [
      'that the agent committed as a gitlink',
      'git init -q web; cd web; git add -A; git commit -qm x; cd ..; git add -A',
    ],
  ])('a nested repository %s merges as plain files', async (_name, run) => {
    const write = { 'web/app.js': 'app', 'web/lib/util.js': 'util', 'web/debug.log': 'ignored' };
    const files = { '.gitignore': '*.log\n' };
    const ignoreLogs = 'git config --global core.excludesFile "$PWD/.gitignore"';
    const { jefe } = await mergeFirstPlan({ files, script: { a: { write, run: `${ignoreLogs}; ${run}` } } });
    expect(listTrackedPaths(jefe.root)).toEqual(['.gitignore', 'web/app.js', 'web/lib/util.js']);
  });

  test('a new file beside the output of setup is in the change, and that output is not', async () => {
    const { paths } = await mergeFirstPlan({
      files: { '.gitignore': 'public/vendor\n' },
      settings: { setup: 'mkdir -p public/vendor generated; echo x > public/vendor/w.js; echo x > generated/client' },
      script: { a: { write: { 'public/robots.txt': 'x', 'generated/README': 'x' }, run: 'echo x > generated/client' } },
    });
    expect(paths).toEqual(['generated/README', 'public/robots.txt']);
  });

  test('an edit to a file that setup created is in the change', async () => {
    const settings = { setup: 'test -e local.conf || echo default > local.conf' };
    const { paths } = await mergeFirstPlan({ settings, script: { a: { write: { 'local.conf': 'edited' } } } });
    expect(paths).toEqual(['local.conf']);
  });

  test('an ignored file is in the change only if the agent added it', async () => {
    const write = { 'added.log': 'x', 'committed.log': 'x', 'other.log': 'x' };
    const run = 'git add -f committed.log; git commit -qm Log; git add -f added.log';
    const { paths } = await mergeFirstPlan({ files: { '.gitignore': '*.log\n' }, script: { a: { write, run } } });
    expect(paths).toEqual(['added.log', 'committed.log']);
  });

  test('a file that the agent ignores is deleted by the change only if the agent also untracks it', async () => {
    const script = { a: { write: { '.gitignore': '*.log\n' }, run: 'git rm -q --cached untracked.log' } };
    const { jefe } = await mergeFirstPlan({ files: { 'untracked.log': 'x', 'tracked.log': 'y' }, script });
    expect(listTrackedPaths(jefe.root)).toEqual(['.gitignore', 'tracked.log']);
  });

  test('a mode or a submodule commit that is only in the index is in the change', async () => {
    const { repo, remote } = makeSuperproject();
    const commit = commitFiles(remote, { 'lib.txt': 'newer\n' });
    runGit(repo, 'config', 'core.fileMode', 'false');
    const run = `echo x > tool; git add --chmod=+x tool README.md; git update-index --cacheinfo 160000,${commit},module`;
    await mergeFirstPlan({ repo, settings: { setup: 'true' }, script: { a: { run } } });
    expect(runGit(repo, 'ls-tree', '--format=%(objectmode)', 'main', 'README.md', 'tool')).toBe('100755\n100755');
    expect(runGit(repo, 'rev-parse', 'main:module')).toBe(commit);
  });

  test.each(['skip-worktree', 'assume-unchanged'])('%s hides no edit of this agent or the next', async (flag) => {
    const { jefe, paths } = await mergeFirstPlan({
      files: { first: '1', second: '1' },
      script: {
        a: {
          run: `git update-index --${flag} first second; echo 2 > first; echo new >> .git/info/exclude; echo > new`,
        },
        b: { write: { second: '2' } },
      },
    });
    expect(paths).toEqual(['first', 'new']);
    expect((await jefe.run(secondPlan)).b.attempts[0].candidate?.paths).toEqual(['second']);
  });

  test.each([
    ['a stash entry', 'echo work > hidden; git stash -qu', 'git stash pop'],
    [
      'another branch',
      'git checkout -qb side; echo work > hidden; git add -A; git commit -qm Side; git checkout -q -',
      'git merge side',
    ],
  ])('work that is only in %s blocks the task until it is restored', async (_name, run, remedy) => {
    const jefe = await start({ script: { a: [{ run: `${run}; echo x > visible` }, {}] } });
    const { a } = await jefe.run(firstPlan);
    expect(a).toMatchObject({ status: 'blocked', reason: expect.stringContaining('hidden') });
    await jefe.api.disk.free({ repo: jefe.root });
    runGit(a.workspace!, ...remedy.split(' ').slice(1));
    await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
    await jefe.waitUntilIdle();
    await jefe.approve('a');
    expect(listTrackedPaths(jefe.root)).toEqual(['README.md', 'hidden', 'visible']);
  });

  test('a stash entry that was applied, and a backup branch, block nothing', async () => {
    const run =
      'echo x > work; git stash -qu; git stash apply -q; git add -A; git commit -qm Work; git branch backup; git commit -q --amend -m Amended';
    expect((await mergeFirstPlan({ script: { a: { run } } })).paths).toEqual(['work']);
  });

  describe('a submodule', () => {
    const settings = { setup: INIT_SUBMODULES, test: 'test -f module/lib.txt' };

    test.each([
      ['an edit', 'echo work > module/lib.txt', 'lib.txt'],
      ['a hidden edit', 'git -C module update-index --skip-worktree lib.txt; echo work > module/lib.txt', 'lib.txt'],
      ['a new file', 'echo work > module/new.txt', 'new.txt'],
      ['an unpushed commit', 'echo work > module/lib.txt; git -C module commit -qam Work', 'lib.txt'],
      ['a file but no repository', 'git submodule -q deinit -f module; echo work > module/new.txt', 'new.txt'],
    ])('with %s blocks the task and keeps the files', async (_name, run, file) => {
      const jefe = await start({
        repo: makeSuperproject().repo,
        settings,
        script: { a: { write: { other: 'x' }, run } },
      });
      const { a } = await jefe.run(firstPlan, { approve: true });
      expect(a).toMatchObject({ status: 'blocked', reason: expect.stringContaining('submodule "module"') });
      await jefe.run(secondPlan);
      await jefe.api.disk.free({ repo: jefe.root });
      expect(readFileSync(join(a.workspace!, 'module', file), 'utf8')).toBe('work\n');
    });

    test('that is moved to a commit of its remote merges', async () => {
      const { repo, remote } = makeSuperproject();
      const commit = commitFiles(remote, { 'lib.txt': 'newer\n' });
      const run =
        'git -C module fetch -q; git -C module checkout -q origin/main; mkdir module/built; echo > module/built/x';
      await mergeFirstPlan({ repo, settings, script: { a: { run } } });
      expect(runGit(repo, 'rev-parse', 'main:module')).toBe(commit);
    });
  });

  describe('a workspace that the user took over', () => {
    async function takeOver() {
      const jefe = await start({
        files: { '.gitignore': '*.local\ndist\n' },
        settings: { setup: 'mkdir -p dist; echo x > dist/bundle' },
      });
      await jefe.run(firstPlan);
      const workspace = (await jefe.api.tasks.takeOver(await jefe.getTaskInput('a'))).workspace!;
      writeFiles(workspace, { 'a.txt': 'edited' });
      const merge = async () => {
        await jefe.api.tasks.handBack(await jefe.getTaskInput('a'));
        await jefe.waitUntilIdle();
        expect((await jefe.approve('a')).a.status).toBe('merged');
        await jefe.waitForTask('a', (task) => task.workspace === null);
      };
      return { jefe, workspace, merge };
    }

    // The new package.json reruns `setup`, and what it writes to `dist/` cannot be distinguished from the user's edits.
    test.each([
      ['notes.local', ['dist/', 'notes.local']],
      ['dist/notes', ['dist/']],
    ])('retains the ignored %s until the user deletes it', async (path, items) => {
      const { jefe, workspace, merge } = await takeOver();
      writeFiles(workspace, { [path]: 'mine' });
      commitFiles(jefe.root, { 'package.json': '{}' });
      await merge();
      expect((await jefe.getTraceMessages()).at(-1)).toContain(workspace);
      expect((await jefe.run(secondPlan)).b.attempts[0].workspace).not.toBe(workspace);
      await jefe.close();

      const { api } = await startJefe({ repo: jefe.root });
      expect((await api.disk.free({ repo: jefe.root })).after.retainedWorkspaces).toEqual([{ path: workspace, items }]);
      expect(readFileSync(join(workspace, path), 'utf8')).toBe('mine');
      rmSync(workspace, { recursive: true });
      expect((await api.disk.free({ repo: jefe.root })).after.workspaces).toBe(0);
    });

    test('keeps a stash entry', async () => {
      const { jefe, workspace, merge } = await takeOver();
      writeFiles(workspace, { idea: 'mine' });
      runGit(workspace, 'stash', '-qu', '--', 'idea');
      commitFiles(jefe.root, { other: 'x' });
      await merge();
      await jefe.api.disk.free({ repo: jefe.root });
      expect(runGit(workspace, 'show', 'stash^3:idea')).toBe('mine');
    });

    test('is not handed back over an ignored file that the target now tracks', async () => {
      const { jefe, workspace, merge } = await takeOver();
      writeFiles(workspace, { 'notes.local': 'mine' });
      commitFiles(jefe.root, { '.gitignore': 'dist\n', 'notes.local': 'tracked' });
      await expect(merge()).rejects.toThrow(matchError('ignored_file_conflict', join(workspace, 'notes.local')));
      expect(readFileSync(join(workspace, 'notes.local'), 'utf8')).toBe('mine');
      rmSync(join(workspace, 'notes.local'));
      await merge();
      expect(runGit(jefe.root, 'show', 'main:a.txt')).toBe('edited');
    });

    test('returns to the pool when the change has everything', async () => {
      const { jefe, workspace, merge } = await takeOver();
      runGit(workspace, 'commit', '-qam', 'Edit');
      await merge();
      await jefe.api.disk.free({ repo: jefe.root });
      expect(existsSync(workspace)).toBe(false);
    });
  });
});

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findRepository } from '#electron/platform/git/repository.ts';
import { WorkspacePool } from '#electron/workspaces/pool.ts';
import { listUntrackedPaths, resetWorkspace, restoreTrackedFiles } from '#electron/workspaces/reset.ts';
import { listBorrowedDirectories, updateWorkspaceMetadata } from '#electron/workspaces/workspace.ts';
import { commitFiles, runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { INIT_SUBMODULES, makeSuperproject } from './support.ts';

async function createWorkspace(root: string) {
  const repository = await findRepository(root);
  const workspace = new WorkspacePool(repository, () => new Set()).take('gate');
  const reset = (options = {}) =>
    resetWorkspace(repository, workspace, { commit: runGit(root, 'rev-parse', 'HEAD'), ...options });
  const runShell = (command: string) =>
    execFileSync('sh', ['-ec', command], { cwd: workspace.path, encoding: 'utf8', stdio: 'pipe' });
  await reset();
  return { repository, workspace, reset, runShell };
}

const DESCRIBE_STATE = `
  find . -path ./.git -prune -o -exec ls -ld {} + | awk '{ print $1, $NF }' | sort; cat src/file
  git status --porcelain --branch --ignored; git for-each-ref; git stash list; git config --list; git ls-files -v
  ls .git/hooks ..`;

test.each([
  ['edits and new files', 'echo 2 > src/file; echo > new; echo > new.log; echo > ../beside'],
  ['a deleted .git', 'rm -rf .git'],
  ['a .git that is a link to the checkout', 'rm -rf .git; ln -s "$CHECKOUT/.git" .git'],
  ['a directory that is a link to the checkout', 'rm -rf src; ln -s "$CHECKOUT/src" src'],
  ['read-only files and directories', 'mkdir cache; echo > cache/file; chmod -R a-w .'],
  ['nested repositories and a pipe', 'git init -q src; git init -q new; mkfifo src/pipe'],
  ['a hidden edit', 'git update-index --skip-worktree src/file; echo 2 > src/file'],
  ['a sparse checkout', 'git sparse-checkout set other'],
  ['git state', 'git config a.b c; echo > .git/hooks/x; echo 2 > src/file; git stash; git checkout -b x; git tag y'],
])('a reset undoes %s', async (_name, command) => {
  const root = join(makeTempDirectory(), 'checkout');
  renameSync(makeRepository({ 'src/file': '1\n', '.gitignore': '*.log\n' }), root);
  const { reset, runShell } = await createWorkspace(root);
  const expected = runShell(DESCRIBE_STATE);
  runShell(`CHECKOUT=${root}; ${command}`);
  await reset();
  expect(runShell(DESCRIBE_STATE)).toBe(expected);
  expect(runGit(root, 'status', '--porcelain')).toBe('');
});

test('a reset stages a tree over a commit, on the requested branch', async () => {
  const root = makeRepository();
  runGit(root, 'branch', 'release/1');
  const { reset, runShell } = await createWorkspace(root);
  const commit = runGit(root, 'rev-parse', 'HEAD');
  await reset({ commit, tree: `${commitFiles(root, { added: 'x' })}^{tree}`, branch: 'release' });
  expect(runShell('git status --porcelain --branch; git rev-parse HEAD')).toBe(`## release\nA  added\n${commit}\n`);
});

test('a reset applies a changed attribute to files that did not change', async () => {
  const root = makeRepository({ 'script.bat': 'line\n' });
  const { reset, runShell } = await createWorkspace(root);
  await new Promise((resolve) => setTimeout(resolve, 1100));
  await reset();
  commitFiles(root, { '.gitattributes': '*.bat eol=crlf\n' });
  await reset();
  expect(runShell('cat script.bat')).toBe('line\r\n');
});

test('a reset preserves exactly the paths that were listed as untracked', async () => {
  const root = makeRepository({ '.gitignore': 'public/vendor\n*.pyc\n', tracked: '1' });
  const { repository, workspace, reset, runShell } = await createWorkspace(root);
  const generated = ['public/vendor/w.js', 'app/node_modules/x/index.js', 'lib/a.pyc', 'lib-x/b.pyc', 'gen/[id] *.ts'];
  writeFiles(workspace.path, { ...Object.fromEntries(generated.map((path) => [path, 'x'])), tracked: '2' });
  runShell('git config core.hooksPath .husky');
  const preservedPaths = await listUntrackedPaths(repository, workspace);
  expect(preservedPaths).toEqual(['app/node_modules/', 'gen/[id] *.ts', 'lib-x/b.pyc', 'lib/a.pyc', 'public/vendor/']);
  await restoreTrackedFiles(repository, workspace, { commit: runGit(root, 'rev-parse', 'HEAD') });
  expect(runShell('cat tracked; git config core.hooksPath')).toBe('1.husky\n');

  writeFiles(workspace.path, { 'public/new': 'x', 'app/new': 'x', 'lib/new.pyc': 'x', 'gen/i new.ts': 'x' });
  await reset({ preservedPaths });
  expect(await listUntrackedPaths(repository, workspace)).toEqual(preservedPaths);
});

describe('a submodule', () => {
  test("is initialized from the checkout's objects at every depth, and reset", async () => {
    const { repo: inner, remote } = makeSuperproject();
    const root = makeRepository();
    runGit(root, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', inner, 'outer');
    execFileSync('sh', ['-c', INIT_SUBMODULES], { cwd: root });
    commitFiles(root, {});
    for (const path of [inner, remote]) renameSync(path, `${path}.offline`);
    const { repository, workspace, reset, runShell } = await createWorkspace(root);
    runShell(`${INIT_SUBMODULES}; mkdir outer/module/built; echo > outer/module/built/x`);
    const preservedPaths = await listUntrackedPaths(repository, workspace);
    expect(preservedPaths).toEqual(['outer/module/built/']);

    runShell('cd outer/module; echo 2 > lib.txt; git commit -qam Edit; git config a.b c; echo > new; echo > ../new');
    await reset({ preservedPaths });
    expect(runShell('git status --porcelain; cd outer/module; cat lib.txt; ls; git config a.b || true')).toBe(
      'original\nbuilt\nlib.txt\n',
    );
    const borrowed = listBorrowedDirectories(repository, workspace);
    expect(borrowed.map(({ path }) => statSync(path).ino)).toEqual(borrowed.map(({ source }) => statSync(source).ino));
    expect(borrowed).toHaveLength(3);
    expect(runShell(`grep -rlF -e "$PWD" -e ${root} .git outer/.git outer/module/.git || true`)).toBe('');
  });

  test('that the checkout lacks is deinitialized, which voids the setup record', async () => {
    const root = makeTempDirectory();
    runGit(root, 'clone', '-q', makeSuperproject().repo, '.');
    const { workspace, reset, runShell } = await createWorkspace(root);
    runShell(INIT_SUBMODULES);
    await updateWorkspaceMetadata(workspace, { setup: { key: 'key', generatedPaths: [] } });
    await reset();
    expect([workspace.setup, existsSync(join(workspace.path, 'module', 'lib.txt'))]).toEqual([null, false]);
    runShell(INIT_SUBMODULES);
    expect(readFileSync(join(workspace.path, 'module', 'lib.txt'), 'utf8')).toBe('original\n');
  });
});

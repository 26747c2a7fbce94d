import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findRepository } from '#electron/platform/git/repository.ts';
import { ensurePoolDirectory } from '#electron/workspaces/layout.ts';
import { startJefe, type JefeOptions } from '#test/support/harness.ts';
import { commitFiles, runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { firstPlan, isInstalled, readGitState, secondPlan } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

async function mergeFirstPlan(options: JefeOptions) {
  const jefe = await startJefe(options);
  const { a } = await jefe.run(firstPlan, { approve: true });
  expect(a.status, a.reason).toBe('merged');
  return { jefe, workspace: a.attempts[0].workspace! };
}

test('the default path is short, and has no dot-directory or space', async () => {
  const [home, repo] = [makeTempDirectory(), makeRepository()];
  vi.stubEnv('JEFE_HOME', undefined);
  vi.stubEnv('HOME', home);
  expect(relative(home, ensurePoolDirectory(await findRepository(repo)))).toMatch(/^jefe-work\/\w{6}$/);
});

test("a checkout's sibling is reachable without the sandbox, and is neither measured nor deleted", async () => {
  const parent = makeTempDirectory();
  const repo = join(parent, 'private');
  renameSync(makeRepository(), repo);
  writeFiles(parent, { 'library/large': 'x'.repeat(2 ** 20), 'a1/file': 'x' });
  const settings = {
    sandbox: { enabled: false },
    test: 'test -f ../library/large -a -f ../a1/file -a -f ../private/a.txt',
  };
  const { jefe, workspace } = await mergeFirstPlan({ repo, settings });
  expect(relative(process.env.JEFE_HOME!, workspace)).toMatch(/^work\/\w{6}\/a1\/private$/);
  expect((await jefe.api.disk.free({ repo })).before.workspaceBytes).toBeLessThan(2 ** 20);
  expect(existsSync(join(parent, 'library', 'large'))).toBe(true);
});

test("a workspace has the user's effective config and refs, and none of their credentials", async () => {
  const repo = makeRepository();
  writeFiles(repo, {
    '.git/work.conf': '[user]\nemail = work@example.invalid\n[odd "a\\"b"]\nflag\ntext = " x\\n;\\\\"\n',
  });
  runGit(repo, 'config', `includeIf.gitdir:${repo}/.path`, 'work.conf');
  runGit(repo, 'remote', 'add', 'origin', 'https://name:decoy@example.invalid/app.git');
  runGit(repo, 'config', 'http.https://example.invalid/.extraHeader', 'Authorization: decoy');
  runGit(repo, 'config', 'url.https://decoy@example.invalid/.insteadOf', 'short:');
  runGit(repo, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  runGit(repo, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
  runGit(repo, 'tag', '-am', 'Release', 'v1');
  const { workspace } = await mergeFirstPlan({ repo, settings: { test: 'git describe | grep ^v1' } });
  expect(runGit(workspace, 'config', 'user.email')).toBe('work@example.invalid');
  expect(runGit(workspace, 'config', '--get-regexp', '^odd')).toBe(runGit(repo, 'config', '--get-regexp', '^odd'));
  expect(runGit(workspace, 'config', 'remote.origin.url')).toBe('https://example.invalid/app.git');
  expect(runGit(workspace, 'symbolic-ref', 'refs/remotes/origin/HEAD')).toBe('refs/remotes/origin/main');
  expect(readFileSync(join(workspace, '.git', 'config'), 'utf8')).not.toContain('decoy');
});

test("a filter in the workspace's config does not run in Jefe's git", async () => {
  const witness = join(makeTempDirectory(), 'witness');
  const run = `echo x > work; git config filter.x.clean 'touch ${witness}'; git config core.fsmonitor 'touch ${witness}'; echo '* filter=x' > .git/info/attributes`;
  const { jefe } = await mergeFirstPlan({ script: { a: { run } } });
  await jefe.run(secondPlan);
  expect([runGit(jefe.root, 'show', 'main:work'), existsSync(witness)]).toEqual(['x', false]);
});

test('git-crypt files are readable in a workspace and merge encrypted', async ({ skip }) => {
  skip(!isInstalled('git-crypt'), 'git-crypt is not installed.');
  const repo = makeRepository({ '.gitattributes': 'private/** filter=git-crypt diff=git-crypt\n' });
  runGit(repo, 'crypt', 'init');
  commitFiles(repo, { 'private/app.conf': 'color=blue\n' });
  const run = 'echo size=large >> private/app.conf; git cat-file --filters HEAD:private/app.conf > decrypted';
  await mergeFirstPlan({ repo, settings: { test: 'grep -q color private/app.conf' }, script: { a: { run } } });
  expect(readFileSync(join(repo, 'private', 'app.conf'), 'utf8')).toBe('color=blue\nsize=large\n');
  expect(runGit(repo, 'cat-file', 'blob', 'main:private/app.conf')).toContain('GITCRYPT');
  expect(runGit(repo, 'show', 'main:decrypted')).toBe('color=blue');
});

test("Git LFS files are readable in a workspace, merge as pointers, and the user's cannot be pruned", async ({
  skip,
}) => {
  skip(!isInstalled('git-lfs'), 'git-lfs is not installed.');
  const repo = makeRepository({ '.gitattributes': '*.bin filter=lfs -text\n' });
  runGit(repo, 'lfs', 'install', '--local');
  commitFiles(repo, { 'model.bin': 'first\n' });
  commitFiles(repo, { 'model.bin': 'second\n' });
  const before = readGitState(repo);
  const run = 'git show HEAD~:model.bin | git lfs smudge > old.txt; git lfs prune --force; echo third > new.bin';
  await mergeFirstPlan({ repo, settings: { test: 'grep -q second model.bin' }, script: { a: { run } } });
  expect([runGit(repo, 'show', 'main:old.txt'), readFileSync(join(repo, 'new.bin'), 'utf8')]).toEqual([
    'first',
    'third\n',
  ]);
  expect(runGit(repo, 'show', 'main:new.bin')).toContain('oid sha256:');
  const objectPaths = readdirSync(join(repo, '.git', 'lfs', 'objects'), { recursive: true, encoding: 'utf8' });
  expect(objectPaths.filter((path) => /\w{64}$/.test(path))).toHaveLength(3);
  expect(readGitState(repo)).toEqual(before);
});

test('a sparse partial clone gives a workspace every file and its history', async () => {
  const remote = makeRepository({ 'deep/file': 'first\n' });
  commitFiles(remote, { 'deep/file': 'second\n' });
  runGit(remote, 'config', 'uploadpack.allowFilter', 'true');
  const repo = makeTempDirectory();
  vi.stubEnv('GIT_NO_LAZY_FETCH', undefined);
  runGit(repo, 'clone', '-q', '--filter=blob:none', '--sparse', `file://${remote}`, '.');
  const script = { a: { run: 'git show HEAD~:deep/file > old' } };
  await mergeFirstPlan({ repo, settings: { test: 'grep -q second deep/file' }, script });
  expect(runGit(repo, 'show', 'main:old')).toBe('first');
});

test('a SHA-256 repository works', async () => {
  const repo = makeTempDirectory();
  runGit(repo, 'init', '-q', '-b', 'main', '--object-format=sha256');
  commitFiles(repo, { file: 'x' });
  await mergeFirstPlan({ repo, settings: { test: 'git log' }, script: { a: { run: 'git init -q x; echo > x/y' } } });
});

test('a linked worktree of a bare repository works', async () => {
  const parent = makeTempDirectory();
  runGit(parent, 'clone', '-q', '--bare', makeRepository(), '.bare');
  writeFiles(parent, { '.git': 'gitdir: .bare\n', '.bare/info/exclude': 'jefe.json\n' });
  runGit(parent, 'worktree', 'add', '-q', 'main', 'main');
  await mergeFirstPlan({ repo: join(parent, 'main'), settings: { test: 'git status' } });
});

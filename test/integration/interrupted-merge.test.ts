import { existsSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRepository } from '#electron/platform/git/repository.ts';
import { findDiskShortage } from '#electron/merge-queue/disk-space.ts';
import { rollBackInterruptedMerge, saveInterruptedMerge } from '#electron/merge-queue/interrupted-merge.ts';
import { findKilledGit, removeGitLocks } from '#electron/merge-queue/killed-git.ts';
import { moveTarget } from '#electron/merge-queue/move-target.ts';
import { makePlan, makePlanTask, startJefe } from '#test/support/harness.ts';
import { commitFiles, runGit, makeRepository, writeFiles, type Files } from '#test/support/repository.ts';

const [OLD_TEXT, NEW_TEXT] = ['old\n'.repeat(4096), 'new\n'.repeat(4096)];

/** The checkout as a git that was killed would leave it: at the old commit, with a link and these files written. */
async function createInterruptedMerge(written: Files) {
  const root = makeRepository({ changed: 'old\n', deleted: 'old\n', large: OLD_TEXT });
  const from = runGit(root, 'rev-parse', 'HEAD');
  symlinkSync('changed', join(root, 'link'));
  const to = commitFiles(root, { changed: 'new\n', deleted: null, added: 'new\n', last: 'new\n', large: NEW_TEXT });
  runGit(root, 'reset', '-q', '--hard', from);
  const repository = await findRepository(root);
  const merge = { target: 'main', from, to, commits: [] };
  await mkdir(repository.storeDir);
  await saveInterruptedMerge(repository, merge, Date.now() - 60_000);
  symlinkSync('changed', join(root, 'link'));
  writeFiles(root, written);
  return { root, to, repository, merge, resumeMerge: () => moveTarget(repository, merge, root) };
}

const posixTest = test.skipIf(process.platform === 'win32');

posixTest('a merge continues from the files that a killed git had written, deleted or only created', async () => {
  const { root, to, resumeMerge } = await createInterruptedMerge({ changed: 'new\n', deleted: null, added: '' });
  await resumeMerge();
  expect([runGit(root, 'rev-parse', 'HEAD'), runGit(root, 'status', '--porcelain')]).toEqual([to, '']);
});

posixTest("the user's own files at those paths still stop it", async () => {
  const { root, resumeMerge } = await createInterruptedMerge({ added: 'mine\n', last: '' });
  utimesSync(join(root, 'last'), 0, 0);
  await expect(resumeMerge()).rejects.toThrow(/added\s+last/);
  expect(existsSync(join(root, 'last'))).toBe(true);
});

posixTest.each([
  ['the merge', NEW_TEXT],
  ['its rollback', OLD_TEXT],
])('a file that was truncated during %s is restored', async (_, text) => {
  const { root, repository, merge } = await createInterruptedMerge({ large: text.slice(0, 4096), added: 'new\n' });
  await rollBackInterruptedMerge(repository, root, merge.from);
  expect(runGit(root, 'status', '--porcelain')).toBe('');
});

posixTest('a rollback preserves a file that the user has shortened', async () => {
  const { root, repository, merge } = await createInterruptedMerge({ large: OLD_TEXT.slice(0, -4) });
  await rollBackInterruptedMerge(repository, root, merge.from);
  expect(runGit(root, 'status', '--porcelain')).toBe(' M large');
});

posixTest('a merge whose write fails is rolled back, does not blame the user, and completes later', async () => {
  const jefe = await startJefe({
    files: { changed: 'old\n', mine: 'old\n', '.gitattributes': 'z filter=disk\n' },
    script: { a: { write: { changed: 'new\n', 'new/file': 'new\n', z: 'new\n' } } },
  });
  await jefe.run(makePlan([makePlanTask('a')]));
  const fullMarker = join(jefe.root, '.git', 'full');
  const smudge = `if test -e .git/full; then echo No space left on device >&2; exit 1; fi; cat`;
  for (const [name, value] of Object.entries({ smudge, clean: 'cat', required: 'true' }))
    runGit(jefe.root, 'config', `filter.disk.${name}`, value);
  writeFileSync(fullMarker, '');
  writeFiles(jefe.root, { mine: 'edited\n' });

  const { a } = await jefe.approve('a');
  expect(a).toMatchObject({ status: 'approved', reason: expect.stringContaining('No space left') });
  expect(runGit(jefe.root, 'status', '--porcelain')).toBe(' M mine');
  expect(existsSync(join(jefe.root, 'new'))).toBe(false);
  writeFiles(jefe.root, { '.git/full': null });
  await jefe.waitForTask('a', 'merged');
  expect(runGit(jefe.root, 'status', '--porcelain')).toBe(' M mine');
});

test('a disk with too little space is named', async () => {
  const root = makeRepository();
  expect(await findDiskShortage([root], Number.MAX_SAFE_INTEGER)).toContain(`the disk of ${root} is full`);
  expect(await findDiskShortage([root], 1)).toBeNull();
});

posixTest("after git is killed, its own lock is removed and another process's locks are not", async () => {
  const root = makeRepository({ '.gitattributes': 'file filter=kill\n' });
  const from = runGit(root, 'rev-parse', 'HEAD');
  const to = commitFiles(root, { file: 'new\n' });
  runGit(root, 'reset', '-q', '--hard', from);
  const otherLocks = ['refs/heads/main.lock', 'HEAD.lock', 'ORIG_HEAD.lock'].map((name) => join(root, '.git', name));
  runGit(root, 'config', 'filter.kill.smudge', `touch ${otherLocks.join(' ')}; kill -9 $PPID`);
  const repository = await findRepository(root);
  const merge = { target: 'main', from, to, commits: [] };
  await mkdir(repository.storeDir);
  await expect(moveTarget(repository, merge, root)).rejects.toThrow('SIGKILL');
  const trace = (await findKilledGit(repository))!;
  const indexLock = join(root, '.git', 'index.lock');
  expect(existsSync(indexLock)).toBe(true);
  await removeGitLocks(repository, merge, root, trace);
  expect([indexLock, ...otherLocks].filter(existsSync)).toEqual(otherLocks);

  writeFileSync(indexLock, '');
  writeFileSync(otherLocks[0]!, `${to}\n`);
  await removeGitLocks(repository, merge, root, trace);
  expect([indexLock, ...otherLocks].filter(existsSync)).toEqual([indexLock, otherLocks[2]]);
});

test('a workspace that cannot be saved is reported and retained', async () => {
  const jefe = await startJefe();
  await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]));
  const [a, b] = await Promise.all(['a', 'b'].map(jefe.getTaskInput));
  const { path } = await jefe.api.tasks.openWorkspace(a!);
  await jefe.api.tasks.openWorkspace(b!);
  writeFiles(path, { notes: 'mine' });
  // A file in place of the directory of the task's refs makes the next save fail.
  const refs = runGit(jefe.root, 'for-each-ref', '--format=%(refname)', 'refs/jefe/').split('\n');
  const commit = (await jefe.getTask('a')).attempts[0]!.candidate!.head;
  const directory = refs.find((ref) => ref.endsWith(commit.slice(0, 10)))!.replace(/\/[^/]+$/, '');
  writeFiles(jefe.root, { [`.git/${directory}`]: null });
  runGit(jefe.root, 'update-ref', directory, commit);
  await Promise.all([a!, b!].map((task) => jefe.api.tasks.reject({ ...task, reason: '' })));

  const failed = await jefe.waitForTask('a', ({ reason }) => reason.includes('could not be saved'));
  expect([failed.workspace, readFileSync(join(path, 'notes'), 'utf8')]).toEqual([path, 'mine']);
  expect((await jefe.waitForTask('b', ({ workspace }) => !workspace)).reason).not.toContain('could not be saved');
});

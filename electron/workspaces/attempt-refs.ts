import { existsSync } from 'node:fs';
import { chmod, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Change } from '#shared/domain/change.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { deleteRefs, listRefs } from '#electron/platform/git/refs.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { findSecretsInChange } from '#electron/platform/secrets/scan-change.ts';
import { createSafeName } from '#electron/platform/text/hash.ts';
import { loadIncludedSecrets } from './included-files.ts';

export const ATTEMPT_REF_PREFIX = 'refs/jefe/';

function getTaskRefPrefix(key: TaskKey): string {
  return `${ATTEMPT_REF_PREFIX}${createSafeName(key)}/`;
}

function getBundlePath({ storeDir }: Repository, head: string): string {
  return join(storeDir, 'bundles', `${head}.bundle`);
}

/** A bundle is made from a ref, so this one is made in a throwaway repository that borrows the objects. */
async function writeBundle(repository: Repository, { base, head }: Change): Promise<void> {
  const path = getBundlePath(repository, head);
  const borrower = `${path}.git`;
  const env = { GIT_DIR: borrower, GIT_ALTERNATE_OBJECT_DIRECTORIES: join(repository.gitDir, 'objects') };
  await rm(borrower, { recursive: true, force: true });
  await mkdir(borrower, { recursive: true, mode: 0o700 });
  try {
    await readGitOutput(borrower, [
      'init',
      '-q',
      '--bare',
      '--template=',
      `--object-format=${head.length > 40 ? 'sha256' : 'sha1'}`,
    ]);
    const shallow = ['--shallow-file', join(repository.gitDir, 'shallow')];
    await readGitOutput(borrower, [...shallow, 'update-ref', 'refs/heads/attempt', head], { env });
    await rm(`${path}.lock`, { force: true });
    await readGitOutput(borrower, [...shallow, 'bundle', 'create', '-q', path, 'refs/heads/attempt', `^${base}`], {
      env,
    });
    await chmod(path, 0o600);
  } finally {
    await rm(borrower, { recursive: true, force: true });
  }
}

/** Protects `change` from `git gc`: under a ref, or in a bundle when it contains a secret that a push could publish. */
export async function retainAttemptCommit(
  repository: Repository,
  key: TaskKey,
  number: number | 'opened',
  change: Change,
): Promise<void> {
  await loadIncludedSecrets(repository.root);
  // A change that cannot be scanned is treated as one that contains a secret; the gate then reports why.
  const isSecretFree = await findSecretsInChange(repository.root, change).then(
    (findings) => findings.length === 0,
    () => false,
  );
  if (!isSecretFree) await writeBundle(repository, change);
  const commit = isSecretFree ? change.head : change.base;
  const ref = `${getTaskRefPrefix(key)}${number}-${commit.slice(0, 10)}`;
  // Only Jefe writes here, so a lock is one that a crash left.
  await rm(join(repository.gitDir, `${ref}.lock`), { force: true });
  await readGitOutput(repository.root, ['update-ref', ref, commit]);
}

/** Restores the objects of an attempt that is only in a bundle, in case `git gc` has pruned its objects. */
export async function ensureCandidateObjects(repository: Repository, { head }: Change): Promise<void> {
  if (!existsSync(getBundlePath(repository, head))) return;
  const found = await readGitOutput(repository.root, ['rev-parse', '-q', '--verify', `${head}^{commit}`], {
    expect: [1],
  });
  if (!found) await readGitOutput(repository.root, ['bundle', 'unbundle', getBundlePath(repository, head)]);
}

/** Deletes the refs and bundles of these tasks' attempts. Edits that were saved from an opened workspace stay. */
export async function deleteAttemptRefs(repository: Repository, tasks: readonly Task[]): Promise<void> {
  if (tasks.length === 0) return;
  const tasksByPrefix = new Map(tasks.map((task) => [getTaskRefPrefix(task.key), task]));
  const refs = await listRefs(repository.root, ATTEMPT_REF_PREFIX);
  const findTask = (ref: string): Task | undefined => tasksByPrefix.get(ref.replace(/(?<=\/)\d+-\w+$/, ''));
  const dropped = refs.filter(findTask);
  for (const { attempts } of new Set(dropped.map((ref) => findTask(ref) as Task))) {
    for (const { candidate } of attempts)
      if (candidate) await rm(getBundlePath(repository, candidate.head), { force: true });
  }
  await deleteRefs(repository.root, dropped);
}

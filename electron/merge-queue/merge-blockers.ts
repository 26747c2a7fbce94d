import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listChangedPaths, listParentDirectories } from '#shared/domain/change.ts';
import type { MergeOperation } from '#shared/domain/events.ts';
import { formatList, formatSentence, truncate } from '#shared/util/text.ts';
import { listChangedFiles } from '#electron/platform/git/diff.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { listUncommittedPaths } from '#electron/platform/git/status.ts';
import { getGitDirectory, findBranchOperation } from '#electron/platform/git/worktrees.ts';
import { findDiskShortage, getRequiredBytes } from './disk-space.ts';
import { REFUSAL } from './move-target.ts';

/** Why a merge must wait. */
export interface MergeBlocker {
  reason: string;
  /** The directories in which a change may mean that the blocker is gone. */
  directories: string[];
  /** Set if no file event reports that the blocker is gone. */
  needsPolling?: boolean;
  /** Returns false when only another attempt to merge can tell. */
  isStillPresent(): Promise<boolean>;
}

export async function findOperationBlocker(repository: Repository, target: string): Promise<MergeBlocker | null> {
  const operation = await findBranchOperation(repository, target);
  return (
    operation && {
      reason: `Waits to merge: ${target} is in the middle of a ${operation.name}. Finish or abort that.`,
      directories: [operation.gitDir],
      isStillPresent: async () => (await findBranchOperation(repository, target)) !== null,
    }
  );
}

async function findConflictingLocalFiles(checkout: string, incomingPaths: readonly string[]): Promise<string[]> {
  const files = new Set(incomingPaths);
  const directories = new Set(incomingPaths.flatMap(listParentDirectories));
  const conflictingPaths = (await listUncommittedPaths(checkout, { ignored: true })).flatMap((local) => {
    if ([local, ...listParentDirectories(local)].some((path) => files.has(path)) || directories.has(local))
      return [local];
    const isDirectory = local.endsWith('/');
    return isDirectory
      ? incomingPaths.filter((path) => path.startsWith(local) && existsSync(join(checkout, path)))
      : [];
  });
  return [...new Set(conflictingPaths)];
}

/** Explains why git would not move the target. */
export async function explainMergeError(
  { root, gitDir }: Repository,
  { target, from, to }: MergeOperation,
  checkout: string | null,
  gitError: string,
): Promise<MergeBlocker> {
  const directories = checkout ? [checkout, await getGitDirectory(checkout)] : [gitDir];
  const incomingFiles = checkout ? await listChangedFiles(checkout, { base: from, head: to }) : [];
  const incomingPaths = listChangedPaths(incomingFiles);
  const details = formatSentence(truncate(gitError.replace(/\s+/g, ' '), 600));
  const isLocked = gitError.includes(".lock': File exists");
  const isRefused = REFUSAL.test(gitError);
  if (!isLocked && !isRefused) {
    // Git reports a failed write without its cause.
    const requiredBytes = await getRequiredBytes(root, incomingFiles);
    const findShortage = (): Promise<string | null> => findDiskShortage(directories, requiredBytes);
    const shortage = await findShortage();
    if (shortage) {
      const reason = `Waits to merge: ${shortage}. Free some space. ${details}`;
      return { reason, directories, needsPolling: true, isStillPresent: async () => (await findShortage()) !== null };
    }
  }
  // Git fails on a lock before it compares the files, so none of them is known to conflict.
  const files = checkout && isRefused && !isLocked ? await findConflictingLocalFiles(checkout, incomingPaths) : [];
  if (!checkout || files.length === 0)
    return { reason: `Waits to merge into ${target}. ${details}`, directories, isStillPresent: async () => false };
  return {
    reason: `Waits to merge: it would overwrite uncommitted files in ${checkout}: ${formatList(files, 10)}. Commit, move or discard them.`,
    directories: [...directories, ...files.slice(0, 50).map((path) => dirname(join(checkout, path)))],
    isStillPresent: async () =>
      (await findConflictingLocalFiles(checkout, incomingPaths)).join('\0') === files.join('\0'),
  };
}

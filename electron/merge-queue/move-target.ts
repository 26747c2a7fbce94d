import { rm } from 'node:fs/promises';
import type { MergeOperation } from '#shared/domain/events.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { deleteInterruptedMerge, rollBackInterruptedMerge, saveInterruptedMerge } from './interrupted-merge.ts';
import { FILE_CLOCK_LAG_MS, getTraceFile } from './killed-git.ts';

/** Matches the errors with which git declines a merge before it writes any file. */
export const REFUSAL = /would be (?:overwritten|removed)|would lose untracked|index\.lock': File exists|fast-forward/;

/**
 * Moves the target, and the files of the checkout that has it, or rolls those files back and throws git's error. Git
 * runs to completion even if Jefe is killed, and leaves a trace from which a restart can tell whether it did.
 */
export async function moveTarget(
  repository: Repository,
  merge: MergeOperation,
  checkout: string | null,
): Promise<void> {
  const { target, from, to } = merge;
  const trace = getTraceFile(repository);
  const env = { GIT_TRACE2_EVENT: trace, GIT_REFLOG_ACTION: 'jefe', JEFE_NOTHING: '' };
  const runTracedGit = async (directory: string, args: string[]): Promise<void> => {
    await rm(trace, { force: true });
    await readGitOutput(directory, args, { detached: true, env });
  };
  if (!checkout)
    return runTracedGit(repository.root, ['update-ref', '-m', 'jefe: merge', `refs/heads/${target}`, to, from]);
  await rollBackInterruptedMerge(repository, checkout, from);
  // The marker is written first, because a disk that fills during the merge has no space for it.
  await saveInterruptedMerge(repository, merge, Date.now() - FILE_CLOCK_LAG_MS);
  const configArguments = ['-c', 'maintenance.auto=false', `--config-env=branch.${target}.mergeOptions=JEFE_NOTHING`];
  // Without --no-overwrite-ignore, git would silently replace an ignored file, such as .env, at an incoming path.
  const mergeArguments = ['--ff-only', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures'];
  try {
    await runTracedGit(checkout, [...configArguments, 'merge', '-q', '--no-stat', ...mergeArguments, to]);
  } catch (error) {
    if (REFUSAL.test(getErrorMessage(error))) await deleteInterruptedMerge(repository);
    else
      await rollBackInterruptedMerge(repository, checkout, from).catch((cause: unknown) => {
        const advice = 'Some files are partly written, and the next attempt to merge restores them';
        throw new Error(`${advice}. ${getErrorMessage(error)}`, { cause });
      });
    throw error;
  }
  await deleteInterruptedMerge(repository);
}

import { listChangedPaths, type Change } from '#shared/domain/change.ts';
import type { WithdrawnChange } from '#shared/domain/withdrawn-changes.ts';
import { formatBullets, joinSections, truncate } from '#shared/util/text.ts';
import { DIFF_ARGUMENTS, listChangedFiles } from '#electron/platform/git/diff.ts';
import { createTreeWithFiles } from '#electron/platform/git/partial-tree.ts';
import type { Replay } from '#electron/platform/git/replay.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';

const PATCH_BUDGET = 12_000;

/**
 * Resets to `base` the conflicted files of `replay` that one of `discardedChanges` changed: their conflict markers
 * would contain the discarded lines.
 */
export async function resetDiscardedConflicts(
  repository: Repository,
  replay: Replay,
  base: string,
  discardedChanges: readonly WithdrawnChange[],
): Promise<Replay & { resetPaths: string[] }> {
  const discardedPaths = new Set(discardedChanges.flatMap(({ candidate }) => candidate.paths));
  const resetPaths = replay.conflicts.filter((path) => discardedPaths.has(path));
  if (resetPaths.length === 0) return { ...replay, resetPaths };
  const files = await listChangedFiles(repository.root, { base, head: replay.tree });
  const retainedFiles = files.filter((file) => !listChangedPaths([file]).some((path) => resetPaths.includes(path)));
  return {
    tree: await createTreeWithFiles(repository, base, retainedFiles),
    conflicts: replay.conflicts.filter((path) => !discardedPaths.has(path)),
    resetPaths,
  };
}

async function formatPatch({ root }: Repository, { base, head }: Change, paths: readonly string[]): Promise<string> {
  // Context lines would repeat the discarded lines.
  const patch = await readGitOutput(root, [...DIFF_ARGUMENTS, '--unified=0', base, head, '--', ...paths]);
  return `~~~~diff\n${truncate(await maskSecrets(patch), PATCH_BUDGET)}\n~~~~`;
}

/** Returns the prompt's section on `discardedChanges`, and on the edits of `earlierChange` that were reset with them. */
export async function describeDiscardedChanges(
  repository: Repository,
  discardedChanges: readonly WithdrawnChange[],
  earlierChange: Change,
  resetPaths: readonly string[],
): Promise<string> {
  const sections = await Promise.all(
    discardedChanges.map(async ({ id, cause, candidate }) =>
      joinSections(
        `### The user ${cause} ${id}`,
        'Your earlier work was on top of its change, which is no longer in the working tree. Do not restore any of it:',
        await formatPatch(repository, candidate, []),
      ),
    ),
  );
  return joinSections(
    ...sections,
    resetPaths.length > 0 &&
      joinSections(
        `Your edits to these files overlapped with it, so the files were reset:\n${formatBullets(resetPaths)}`,
        'Make your edits again without it. They were:',
        await formatPatch(repository, earlierChange, resetPaths),
      ),
  );
}

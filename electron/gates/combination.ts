import { listCandidatePaths, type Candidate } from '#shared/domain/candidate.ts';
import { listParentDirectories } from '#shared/domain/change.ts';
import { listChangedFiles } from '#electron/platform/git/diff.ts';
import { createTreeWithFiles } from '#electron/platform/git/partial-tree.ts';
import type { Tip } from '#electron/platform/git/refs.ts';
import { stackChanges, type Stack } from '#electron/platform/git/replay.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import type { TestTarget } from './runner.ts';

export type Combination = Stack & TestTarget;

/** Replays `candidates` on `tip`, in the given order, up to the first conflict. */
export async function combineCandidates(
  { root }: Repository,
  candidates: readonly Candidate[],
  tip: Tip,
): Promise<Combination> {
  const stack = await stackChanges(root, candidates, tip.tree);
  return { ...stack, base: tip.commit, paths: listCandidatePaths(candidates), keys: candidates.map(({ key }) => key) };
}

/**
 * Combines candidates that change different files and were all made from `tip` in one step, where replaying takes two
 * git processes each. Returns null for any others.
 */
export async function combineDisjointCandidates(
  repository: Repository,
  candidates: readonly Candidate[],
  tip: Tip,
): Promise<TestTarget | null> {
  const paths = candidates.flatMap((candidate) => candidate.paths);
  const distinctPaths = new Set(paths);
  const isNested = (path: string): boolean => listParentDirectories(path).some((parent) => distinctPaths.has(parent));
  if (candidates.some(({ base }) => base !== tip.commit) || distinctPaths.size < paths.length || paths.some(isNested))
    return null;
  // A name that is not UTF-8 cannot be passed back to git.
  if (paths.some((path) => path.includes('\uFFFD'))) return null;
  const files = await Promise.all(candidates.map((candidate) => listChangedFiles(repository.root, candidate)));
  const tree = await createTreeWithFiles(repository, tip.commit, files.flat());
  return { tree, base: tip.commit, paths, keys: candidates.map(({ key }) => key) };
}

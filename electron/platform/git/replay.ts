import { LRUCache } from 'lru-cache';
import type { Change } from '#shared/domain/change.ts';
import { createScratchCommit } from './commit.ts';
import { readGitOutput, runGit, splitFields, type GitLocation } from './run.ts';

export interface Replay {
  /** With conflict markers in the conflicted files. */
  tree: string;
  conflicts: string[];
}

/** Applies the diff from `base` to `head` to the tree or commit `onto`. Needs no checkout. */
export async function replayChange(location: GitLocation, { base, head }: Change, onto: string): Promise<Replay> {
  // `--merge-base` needs git 2.40. Giving the other side `base` as its only parent has the same effect.
  const side = await createScratchCommit(location, onto, base);
  const output = await readGitOutput(
    location,
    ['-c', 'merge.directoryRenames=false', 'merge-tree', '--write-tree', '--name-only', '-z', side, head],
    { expect: [1] },
  );
  const [tree, ...rest] = splitFields(output);
  if (!tree) throw new Error(`git could not replay ${head} on ${onto}.`);
  const conflicts = rest.slice(0, Math.max(rest.indexOf(''), 0));
  // Some conflicts belong to no file; only git's messages show them.
  return { tree, conflicts: conflicts.length === 0 && rest.length > 0 ? ['.'] : conflicts };
}

export interface Stack {
  /** The tree after each change that applied cleanly. */
  trees: string[];
  /** The last of those, or the starting tree. */
  tree: string;
  /** The files in which the next change conflicts; empty when all applied. */
  conflicts: string[];
}

// Shared test runs, the merge queue and dependent tasks all stack the same changes.
const cachedTrees = new LRUCache<string, string>({ max: 10_000, ttl: 3_600_000 });

const getCacheKey = (location: GitLocation, { base, head }: Change, onto: string): string =>
  JSON.stringify([location, base, head, onto]);

/** Returns the cached trees for a prefix of `changes`. No ref protects them, so `git gc` may have pruned them. */
async function listCachedTrees(location: GitLocation, changes: readonly Change[], onto: string): Promise<string[]> {
  const trees: string[] = [];
  for (const change of changes) {
    const tree = cachedTrees.get(getCacheKey(location, change, trees.at(-1) ?? onto));
    if (!tree) break;
    trees.push(tree);
  }
  if (trees.length === 0) return trees;
  const { stdout } = await runGit(location, ['cat-file', '--batch-check'], { input: `${trees.join('\n')}\n` });
  return stdout.includes('missing') ? [] : trees;
}

export async function stackChanges(location: GitLocation, changes: readonly Change[], onto: string): Promise<Stack> {
  const trees = await listCachedTrees(location, changes, onto);
  for (const change of changes.slice(trees.length)) {
    const parentTree = trees.at(-1) ?? onto;
    const { tree, conflicts } = await replayChange(location, change, parentTree);
    if (conflicts.length > 0) return { trees, tree: parentTree, conflicts };
    cachedTrees.set(getCacheKey(location, change, parentTree), tree);
    trees.push(tree);
  }
  return { trees, tree: trees.at(-1) ?? onto, conflicts: [] };
}

import { readGitOutput, splitFields, type GitLocation } from './run.ts';

/** Staged, unstaged and untracked paths. An untracked directory is one entry that ends in `/`. */
export async function listUncommittedPaths(
  location: GitLocation,
  options: { ignored?: boolean } = {},
): Promise<string[]> {
  const extra = options.ignored ? ['--ignored=matching', '--untracked-files=all'] : ['--untracked-files=normal'];
  const output = await readGitOutput(location, ['status', '--porcelain', '-z', '--no-renames', ...extra], {
    lowPriority: true,
  });
  return splitFields(output).map((entry) => entry.slice(3));
}

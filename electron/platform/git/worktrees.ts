import { existsSync } from 'node:fs';
import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from './repository.ts';
import { readGitOutput, splitFields } from './run.ts';

export function getGitDirectory(checkout: string): Promise<string> {
  return readGitOutput(checkout, ['rev-parse', '--absolute-git-dir']);
}

/** The checkout that has the branch checked out, if one that still exists has. */
export async function findBranchCheckout({ root }: Repository, branch: string): Promise<string | null> {
  let path = '';
  for (const field of splitFields(await readGitOutput(root, ['worktree', 'list', '--porcelain', '-z']))) {
    if (field.startsWith('worktree ')) path = field.slice('worktree '.length);
    // A submodule's main worktree is listed by its git directory.
    if (field === `branch refs/heads/${branch}` && existsSync(path))
      return existsSync(join(path, '.git')) ? path : root;
  }
  return null;
}

const OPERATIONS = [
  ['rebase-merge/head-name', 'rebase'],
  ['rebase-apply/head-name', 'rebase'],
  ['BISECT_START', 'bisect'],
] as const;

/** A rebase or bisect detaches HEAD, so the branch looks free although moving it would break that operation. */
export async function findBranchOperation(
  { gitDir }: Repository,
  branch: string,
): Promise<{ name: string; gitDir: string } | null> {
  const linked = await readdir(join(gitDir, 'worktrees')).catch(() => []);
  for (const directory of [gitDir, ...linked.map((name) => join(gitDir, 'worktrees', name))]) {
    for (const [file, name] of OPERATIONS) {
      if (!existsSync(join(directory, file))) continue;
      const headName = (await readFile(join(directory, file), 'utf8').catch(() => '')).trim();
      if (headName === branch || headName === `refs/heads/${branch}`) return { name, gitDir: directory };
    }
  }
  return null;
}

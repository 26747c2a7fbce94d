import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readGitOutput, splitFields } from './run.ts';

/**
 * Returns the next step for a `path` that is a git directory or the top directory of a bare layout, or null if it is
 * neither.
 */
export async function getBareRepositoryAdvice(path: string): Promise<string | null> {
  const names = await readdir(path).catch((): string[] => []);
  const gitDirectories = names.filter((name) => /^(\.bare|.+\.git)$/.test(name)).map((name) => join(path, name));
  for (const directory of [path, ...gitDirectories.slice(0, 1)]) {
    const fields = splitFields(
      await readGitOutput(directory, ['worktree', 'list', '--porcelain', '-z'], { expect: [128] }),
    );
    if (fields.length === 0) continue;
    const worktrees = fields
      .flatMap((field, index) => (field.startsWith('worktree ') && fields[index + 1] !== 'bare' ? [field] : []))
      .map((field) => field.slice('worktree '.length))
      .filter((worktree) => existsSync(worktree));
    if (worktrees.length === 0) return `Create a worktree with "git worktree add" in ${directory}, and open that.`;
    return `Open a worktree of its repository instead: ${worktrees.slice(0, 5).join(', ')}`;
  }
  return null;
}

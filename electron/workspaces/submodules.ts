import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import { parseConfig } from '#electron/platform/git/config.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { findGitDirectory } from './git-directory.ts';
import { listSubtrees, runObjectGit, type Gitlink, type WorkTreeView } from './view.ts';

export interface Submodule extends Gitlink {
  /** Null if `.gitmodules` has no valid entry for `path`. */
  name: string | null;
  view: WorkTreeView;
  /** The submodule's directory in the user's checkout. */
  checkoutPath: string;
  /** The user's checkout has a repository for it, which is `view.gitDir`. */
  isInCheckout: boolean;
  /** Its git directory in the workspace. Null if it is not initialized there. */
  ownGitDir: string | null;
}

/** Maps each path in a `.gitmodules` to its submodule's name. `source` is `--file=<path>` or `--blob=<revision>`. */
export async function readSubmoduleNames(view: WorkTreeView, source: string): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  const args = ['config', '--list', '-z', '--no-includes', source];
  for (const [key, path] of parseConfig(await runObjectGit(view, args, { expect: [128] }))) {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    // A name becomes a path under `.git/modules`.
    if (name && path && !name.split(/[\\/]/).includes('..')) names.set(path, name);
  }
  return names;
}

/**
 * Lists the submodules of `treeish` in the work tree `parent`, whose counterpart in the user's checkout is
 * `parentCheckoutPath`. Passing `cachedGitlinks` saves a process.
 */
export async function listSubmodules(
  parent: WorkTreeView,
  parentCheckoutPath: string,
  treeish: string,
  cachedGitlinks?: readonly Gitlink[],
): Promise<Submodule[]> {
  const gitlinks = cachedGitlinks ?? (await listSubtrees(parent, treeish)).gitlinks;
  if (gitlinks.length === 0) return [];
  const { repository } = parent;
  const names = await readSubmoduleNames(parent, `--blob=${treeish}:.gitmodules`);
  return gitlinks.map((gitlink) => {
    const name = names.get(gitlink.path) ?? null;
    const path = join(parent.path, gitlink.path);
    const checkoutPath = join(parentCheckoutPath, gitlink.path);
    const storedGitDir = name && join(parent.gitDir, 'modules', name);
    const userGitDir =
      findGitDirectory(checkoutPath) ?? (storedGitDir && existsSync(join(storedGitDir, 'HEAD')) ? storedGitDir : null);
    const linkedGitDir = findGitDirectory(path);
    const ownGitDir = linkedGitDir && !isSubpath(repository.gitDir, linkedGitDir) ? linkedGitDir : null;
    const view = {
      repository,
      path,
      gitDir: userGitDir ?? repository.gitDir,
      indexFile: join(dirname(parent.indexFile), `index-${hashStrings(relative(parent.indexFile, path)).slice(0, 12)}`),
      extraObjectDirectory: ownGitDir ? join(ownGitDir, 'objects') : undefined,
    };
    return { ...gitlink, name, view, checkoutPath, isInCheckout: userGitDir !== null, ownGitDir };
  });
}

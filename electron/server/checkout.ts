import { realpath } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import { findRepository, type Repository } from '#electron/platform/git/repository.ts';
import { getDataDirectory } from '#electron/platform/fs/locations.ts';
import { findOwnerGitDirectory } from '#electron/workspaces/layout.ts';

/**
 * Returns the user's checkout for `path`. A path inside a workspace resolves to the checkout that owns the workspace.
 */
export async function findCheckout(path: string): Promise<Repository> {
  const repository = await findRepository(path);
  const ownerGitDirectory = findOwnerGitDirectory(repository.root);
  if (ownerGitDirectory) return findRepository(dirname(ownerGitDirectory));
  // A workspace of an earlier release is a linked worktree in the data directory.
  const data = await realpath(getDataDirectory()).catch(getDataDirectory);
  const isWorkspace = repository.root.startsWith(data + sep) && !repository.gitDir.startsWith(repository.root + sep);
  return isWorkspace ? findRepository(dirname(repository.gitDir)) : repository;
}

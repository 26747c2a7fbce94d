import { existsSync, mkdirSync, readFileSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { readdir, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { UserError } from '#shared/util/errors.ts';
import { removeRecursively } from '#electron/platform/fs/directories.ts';
import { getWorkspacesRoot } from '#electron/platform/fs/locations.ts';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';

// The pool directory of one repository:
//   a1/<checkout name>/   an agent's workspace (g1: a gate's). `a1` is its slot
//   a1/<sibling>          a symlink to each sibling of the checkout
//   private/a1/           that workspace's metadata, index and scratch directory
//   cache/                the package and compiler caches of sandboxed commands
//   borrowed/<id>/        symlinks to the user's object stores
//   repository            the path of the user's git directory

export const SLOT_NAME = /^[ag]\d+$/;
const OWNER_FILE = 'repository';

/** Returns the slot that contains `workspacePath`, or null for a workspace that was created as a linked worktree. */
export function findSlotDirectory(workspacePath: string): string | null {
  return SLOT_NAME.test(basename(dirname(workspacePath))) ? dirname(workspacePath) : null;
}

export function getPrivateDirectory(workspacePath: string): string {
  const entry = findSlotDirectory(workspacePath) ?? workspacePath;
  return join(dirname(entry), 'private', basename(entry));
}

const getBorrowedId = (gitDir: string): string => hashStrings(gitDir).slice(0, 12);

/** Returns the directory that stands in for `gitDir`, whose own path a sandbox may hide. */
export function getBorrowedDirectory(repository: Repository, gitDir: string): string {
  return join(ensurePoolDirectory(repository), 'borrowed', getBorrowedId(gitDir));
}

const SHORT_ID_LENGTH = 6;

function readPoolOwner(poolDirectory: string): string {
  const ownerFile = join(poolDirectory, OWNER_FILE);
  return existsSync(ownerFile) ? readFileSync(ownerFile, 'utf8') : '';
}

/** Returns the user's git directory if `path`, a real path, is inside one of its workspaces. */
export function findOwnerGitDirectory(path: string): string | null {
  if (!existsSync(getWorkspacesRoot())) return null;
  const workspacesRoot = realpathSync.native(getWorkspacesRoot());
  const [poolName = '', slotName = ''] = relative(workspacesRoot, path).split(sep);
  if (!isSubpath(workspacesRoot, path) || !SLOT_NAME.test(slotName)) return null;
  return readPoolOwner(join(workspacesRoot, poolName)) || null;
}

/** Creates the pool directory of `repository` if it is missing, and returns its real path. */
export function ensurePoolDirectory({ root, gitDir }: Repository): string {
  const workspacesRoot = getWorkspacesRoot();
  if (isSubpath(root, workspacesRoot)) {
    throw new UserError(
      `The workspace directory ${workspacesRoot} is inside this checkout. Set JEFE_HOME to a directory outside it.`,
    );
  }
  // A short id can collide, so each pool records its repository.
  for (let length = SHORT_ID_LENGTH; ; length++) {
    const directory = join(workspacesRoot, hashStrings(gitDir).slice(0, length));
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const owner = readPoolOwner(directory);
    if (!owner) writeFileSync(join(directory, OWNER_FILE), gitDir);
    if (!owner || owner === gitDir) return realpathSync.native(directory);
  }
}

export function findLinkTarget(path: string): string | null {
  try {
    return readlinkSync(path);
  } catch {
    return null;
  }
}

/**
 * Makes `../<sibling>` resolve in the workspace as it does in the checkout. Anything else in the slot is deleted,
 * unless `preservesOtherEntries` is set.
 */
export async function linkSiblings(
  { root, gitDir }: Repository,
  workspacePath: string,
  preservesOtherEntries: boolean,
): Promise<void> {
  const slot = findSlotDirectory(workspacePath);
  if (!slot) return;
  const parent = dirname(root);
  const isLinkable = (name: string): boolean => {
    const sibling = join(parent, name);
    // A link to an ancestor of the slot would be a cycle.
    return name !== '.git' && sibling !== root && sibling !== gitDir && !isSubpath(sibling, slot);
  };
  const missingNames = new Set((await readdir(parent).catch(() => [])).filter(isLinkable));
  for (const name of await readdir(slot)) {
    const path = join(slot, name);
    const isCurrent = missingNames.has(name) && findLinkTarget(path) === join(parent, name);
    if (isCurrent || path === workspacePath || preservesOtherEntries) missingNames.delete(name);
    else await removeRecursively(path);
  }
  // Windows permits only links to directories without a privilege.
  await Promise.allSettled([...missingNames].map((name) => symlink(join(parent, name), join(slot, name), 'junction')));
}

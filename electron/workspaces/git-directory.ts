import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { formatConfig, listConfig, type ConfigEntry } from '#electron/platform/git/config.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { removeRecursively } from '#electron/platform/fs/directories.ts';
import { buildIsolatedConfig } from './isolated-config.ts';
import { findLinkTarget, getBorrowedDirectory } from './layout.ts';
import type { WorkTreeView } from './view.ts';
import type { BorrowedDirectory } from './workspace.ts';

const COPIED_PATHS = ['shallow', 'info/exclude', 'info/attributes', 'git-crypt/keys'];

/** Returns the git directory of the work tree at `path`, or null if it has none. */
export function findGitDirectory(path: string): string | null {
  const entry = join(path, '.git');
  try {
    if (statSync(entry).isDirectory()) return entry;
    const gitDir = resolve(path, readFileSync(entry, 'utf8').replace(/^gitdir: |\s+$/g, ''));
    return existsSync(join(gitDir, 'HEAD')) ? gitDir : null;
  } catch {
    return null;
  }
}

/** Returns the file that lists the refs with which the repository of `view` was created. */
export const getInitialRefsFile = ({ indexFile }: WorkTreeView): string => `${indexFile}.refs`;

function writeFileWithParents(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Creates the symlinks to the object stores of `view.gitDir`: git's first, and Git LFS's where it expects it. */
function linkObjectStores(view: WorkTreeView, lfsStorage: string): [BorrowedDirectory, BorrowedDirectory] {
  const directory = getBorrowedDirectory(view.repository, view.gitDir);
  const link = (source: string, path: string): BorrowedDirectory => {
    if (findLinkTarget(path) !== source) {
      mkdirSync(dirname(path), { recursive: true });
      rmSync(path, { force: true });
      symlinkSync(source, path, 'junction');
    }
    return { source, path };
  };
  return [
    link(join(view.gitDir, 'objects'), join(directory, 'objects')),
    link(resolve(view.gitDir, lfsStorage, 'objects'), join(directory, 'lfs', 'objects')),
  ];
}

export interface GitDirectoryOptions {
  /** The git directory to replace. */
  destination: string;
  /** The user's work tree of `view.gitDir`, whose effective config applies. */
  checkoutPath: string;
  commit: string;
  /** Null detaches HEAD. */
  branch: string | null;
  extraConfig?: ConfigEntry[];
}

/**
 * Replaces `destination` with a repository that borrows the objects of `view.gitDir` and has a copy of its branches,
 * tags and config. It gets no index. The files are written directly, which saves several processes on each reset.
 */
export async function writeGitDirectory(
  view: WorkTreeView,
  { destination, checkoutPath, commit, branch, extraConfig = [] }: GitDirectoryOptions,
): Promise<BorrowedDirectory[]> {
  const checkoutGitDir = findGitDirectory(checkoutPath) ?? view.gitDir;
  const source = { path: view.repository.root, gitDir: checkoutGitDir };
  const [userConfig, refList] = await Promise.all([
    listConfig(source),
    readGitOutput(source, [
      'for-each-ref',
      '--format=%(objectname) %(refname) %(symref)',
      'refs/heads',
      'refs/tags',
      'refs/remotes',
    ]),
    removeRecursively(destination),
  ]);
  const write = (path: string, content: string): void => writeFileWithParents(join(destination, path), content);
  for (const path of ['refs/heads', 'refs/tags', 'objects/pack', 'hooks', 'info'])
    mkdirSync(join(destination, path), { recursive: true });

  const lfsStorage = userConfig.findLast(({ entry }) => entry[0] === 'lfs.storage')?.entry[1];
  const borrowed = linkObjectStores(view, lfsStorage || 'lfs');
  write('objects/info/alternates', `${borrowed[0].path}\n`);
  write('config', formatConfig([...buildIsolatedConfig(userConfig, checkoutPath), ...extraConfig]));
  for (const path of COPIED_PATHS) {
    const file = [join(view.gitDir, path), join(checkoutGitDir, path)].find((candidate) => existsSync(candidate));
    if (file) cpSync(file, join(destination, path), { recursive: true, dereference: true });
  }

  const headRef = branch === null ? null : `refs/heads/${branch}`;
  let packedRefs = headRef ? `${commit} ${headRef}\n` : '';
  for (const line of refList.split('\n')) {
    const [objectId, ref, symbolicTarget] = line.split(' ');
    if (!ref || (headRef && (`${ref}/`.startsWith(`${headRef}/`) || headRef.startsWith(`${ref}/`)))) continue;
    if (symbolicTarget) write(ref, `ref: ${symbolicTarget}\n`);
    else packedRefs += `${objectId} ${ref}\n`;
  }
  write('packed-refs', packedRefs);
  writeFileWithParents(getInitialRefsFile(view), packedRefs);
  // Some tools read the current branch's file without git.
  if (headRef) write(headRef, `${commit}\n`);
  // Last: a directory without HEAD counts as missing.
  write('HEAD', headRef ? `ref: ${headRef}\n` : `${commit}\n`);
  return borrowed;
}

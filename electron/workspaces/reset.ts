import { chmodSync, existsSync, lstatSync, readdirSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '#shared/util/errors.ts';
import { findTip } from '#electron/platform/git/refs.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';
import {
  copyIndex,
  isRealDirectory,
  makeDirectoriesWritable,
  removeRecursively,
} from '#electron/platform/fs/directories.ts';
import { writeGitDirectory } from './git-directory.ts';
import { linkSiblings } from './layout.ts';
import { listSubmodules, type Submodule } from './submodules.ts';
import {
  hasObject,
  listFiles,
  listSubtrees,
  runViewGit,
  selectIgnoredPaths,
  type Gitlink,
  type WorkTreeView,
} from './view.ts';
import { getWorkspaceView, updateWorkspaceMetadata, type BorrowedDirectory, type Workspace } from './workspace.ts';

export const DEFAULT_BRANCH = 'jefe-workspace';

export interface WorkspaceContents {
  commit: string;
  /** Written over `commit` as staged edits. */
  tree?: string;
}

export interface ResetOptions extends WorkspaceContents {
  /** The branch that HEAD is on. */
  branch?: string;
  /** Untracked paths that are not deleted, relative to the root. A directory ends in "/". */
  preservedPaths?: readonly string[];
  /** The user has worked here: no untracked or ignored file is deleted, and `.git` keeps its branches and stash. */
  preservesUserFiles?: boolean;
}

/** What a reset collects from the workspace and its submodules. */
interface ResetResult {
  borrowedDirectories: BorrowedDirectory[];
  hasDeinitializedSubmodule: boolean;
}

async function checkOutFiles(view: WorkTreeView, treeish: string): Promise<void> {
  // No process is using the workspace, so a lock is one that a crash left.
  await rm(`${view.indexFile}.lock`, { force: true });
  await runViewGit(view, ['read-tree', '--reset', '-u', treeish]);
}

function restorePermissions(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const required = stats?.isDirectory() ? 0o700 : 0o600;
  if (stats && !stats.isSymbolicLink() && ~stats.mode & required) chmodSync(path, stats.mode | required);
}

/** Undoes in the tracked `directories` what git does not see: a nested `.git`, a socket, a removed permission. */
async function repairDirectories(root: string, directories: readonly string[]): Promise<void> {
  let entryCount = 0;
  for (const directory of ['', ...directories]) {
    const path = join(root, directory);
    restorePermissions(path);
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (++entryCount % 1024 === 0) await setImmediate();
      const entryPath = `${path}${sep}${entry.name}`;
      const isNestedRepository = directory !== '' && entry.name === '.git';
      if (isNestedRepository || entry.isSocket() || entry.isFIFO()) await removeRecursively(entryPath);
      else if (entry.isFile()) restorePermissions(entryPath);
    }
  }
}

/** Makes the files of `view` exactly `treeish` plus `preservedPaths`, submodules aside. Returns the gitlinks. */
async function resetFiles(view: WorkTreeView, treeish: string, preservedPaths: readonly string[]): Promise<Gitlink[]> {
  const exclusions = preservedPaths.map((path) => `--exclude=/${path.replace(/[\\*?[\] ]/g, '\\$&')}`);
  const reset = async (): Promise<Gitlink[]> => {
    await checkOutFiles(view, treeish);
    const cleaning = runViewGit(view, ['clean', '-q', '-ffdx', ...exclusions]);
    const repairing = listSubtrees(view, treeish).then(async ({ directories, gitlinks }) => {
      await repairDirectories(view.path, directories);
      return gitlinks;
    });
    // A retry must not start while either is running.
    await Promise.allSettled([cleaning, repairing]);
    await cleaning;
    return repairing;
  };
  return reset().catch(async () => {
    await makeDirectoriesWritable(view.path);
    await rm(view.indexFile, { force: true });
    return reset();
  });
}

const formatRelativePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/');

/**
 * Gives `submodule` a new repository under `parentGitDir` if the user's checkout has its commit, so that
 * `git submodule update --init` needs no network. It stays initialized only if it was, and gets that repository.
 */
async function resetSubmodule(
  submodule: Submodule,
  parentGitDir: string,
  parentPreservedPaths: readonly string[],
  result: ResetResult,
): Promise<void> {
  const { name, commit, checkoutPath } = submodule;
  const view = { ...submodule.view, extraObjectDirectory: undefined };
  const wasInitialized = existsSync(join(view.path, '.git'));
  const isAvailable = submodule.isInCheckout && (await hasObject(view, commit));
  const destination = name && isAvailable ? join(parentGitDir, 'modules', name) : null;
  if (!destination || !wasInitialized) {
    result.hasDeinitializedSubmodule ||= wasInitialized;
    await rm(view.indexFile, { force: true });
    await makeDirectoriesWritable(view.path);
    const entries = isRealDirectory(view.path) ? await readdir(view.path) : [];
    for (const entry of entries) await removeRecursively(join(view.path, entry));
  }
  if (!destination) return;

  const extraConfig = wasInitialized ? [['core.worktree', formatRelativePath(destination, view.path)] as const] : [];
  const options = { destination, checkoutPath, commit, branch: null, extraConfig };
  result.borrowedDirectories.push(...(await writeGitDirectory(view, options)));
  const prefix = `${submodule.path}/`;
  const preservedPaths = parentPreservedPaths.flatMap((path) =>
    path.startsWith(prefix) && path !== prefix ? [path.slice(prefix.length)] : [],
  );
  if (wasInitialized) {
    await resetFiles(view, commit, preservedPaths);
    await removeRecursively(join(view.path, '.git'));
    await writeFile(join(view.path, '.git'), `gitdir: ${formatRelativePath(view.path, destination)}\n`);
    await copyIndex(view.indexFile, join(destination, 'index'));
  }
  for (const nested of await listSubmodules(view, checkoutPath, commit))
    await resetSubmodule(nested, destination, preservedPaths, result);
}

/** Git rewrites only files whose blob changed, but an attribute such as `eol` or `filter` changes other files too. */
async function haveAttributesChanged(view: WorkTreeView, oldTreeish: string, newTreeish: string): Promise<boolean> {
  if (oldTreeish === newTreeish) return false;
  const args = ['diff-tree', '-r', '--name-only', oldTreeish, newTreeish, '--', ':(glob)**/.gitattributes'];
  return (await runViewGit(view, ['--no-literal-pathspecs', ...args]).catch(() => null)) !== '';
}

/** Moves HEAD of the existing repository at `path` to `commit` on `branch`. Its reflog keeps the user's commits. */
async function moveHead(path: string, commit: string, branch: string): Promise<void> {
  const location = { path, gitDir: join(path, '.git') };
  const staleEntries = ['index.lock', 'HEAD.lock', `refs/heads/${branch}.lock`, 'MERGE_HEAD', 'CHERRY_PICK_HEAD'];
  for (const name of [...staleEntries, 'rebase-merge', 'rebase-apply', 'sequencer', 'BISECT_START'])
    await removeRecursively(join(location.gitDir, name));
  await readGitOutput(location, ['update-ref', `refs/heads/${branch}`, commit]);
  await readGitOutput(location, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
}

/** Throws if `treeish` adds a file where the user has an ignored one, which git would overwrite silently. */
async function assertNoIgnoredFileOverwritten(
  view: WorkTreeView,
  workspace: Workspace,
  treeish: string,
): Promise<void> {
  if (!existsSync(view.indexFile)) return;
  const diffArguments = ['diff-index', '--cached', '--name-only', '-z', '--diff-filter=D', treeish, '--'];
  const providedPaths = [...workspace.copies, ...(workspace.setup?.generatedPaths ?? [])];
  const existingPaths = splitFields(await runViewGit(view, diffArguments)).filter(
    (path) => existsSync(join(view.path, path)) && !providedPaths.includes(path),
  );
  const [path] = await selectIgnoredPaths(view, existingPaths);
  if (!path) return;
  throw new UserError(
    `The ignored file ${join(view.path, path)} would be overwritten, because the new base tracks that path. Move or delete it.`,
    { code: 'ignored_file_conflict' },
  );
}

/** Checks out the recorded commit in each initialized submodule of `view`, and leaves everything else in it. */
async function updateSubmodules(view: WorkTreeView, checkoutPath: string, treeish: string): Promise<void> {
  for (const submodule of await listSubmodules(view, checkoutPath, treeish)) {
    if (!submodule.ownGitDir) continue;
    const location = { path: submodule.view.path, gitDir: submodule.ownGitDir };
    if ((await findTip(location, 'HEAD'))?.commit !== submodule.commit) {
      if (!(await findTip(location, submodule.commit)))
        await readGitOutput(location, ['fetch', '-q', 'origin', submodule.commit]);
      await readGitOutput(location, ['checkout', '-q', '--detach', submodule.commit, '--']);
    }
    await updateSubmodules(submodule.view, submodule.checkoutPath, submodule.commit);
  }
}

/**
 * Creates `workspace`, or resets its files, repository and submodules, to exactly `options`. Sets `workspace.setup` to
 * null if what `setup` created is gone. No process may be using the workspace.
 */
export async function resetWorkspace(
  repository: Repository,
  workspace: Workspace,
  options: ResetOptions,
): Promise<void> {
  const {
    commit,
    tree: treeish = commit,
    branch = DEFAULT_BRANCH,
    preservedPaths = [],
    preservesUserFiles = false,
  } = options;
  const { path } = workspace;
  const view = getWorkspaceView(repository, workspace);
  const gitDir = join(path, '.git');
  workspace.built = undefined;
  await mkdir(workspace.scratchDirectory, { recursive: true, mode: 0o700 });
  if (!isRealDirectory(path)) {
    await updateWorkspaceMetadata(workspace, { setup: null, treeish: null, isRetained: false });
    await Promise.all([rm(path, { force: true }), rm(view.indexFile, { force: true })]);
    await mkdir(path, { recursive: true });
  } else if (!preservesUserFiles) {
    restorePermissions(path);
    const isIndexStale = !workspace.treeish || (await haveAttributesChanged(view, workspace.treeish, treeish));
    if (isIndexStale) await rm(view.indexFile, { force: true });
  }
  await linkSiblings(repository, path, preservesUserFiles);

  const result: ResetResult = { borrowedDirectories: [], hasDeinitializedSubmodule: false };
  if (preservesUserFiles && isRealDirectory(gitDir) && existsSync(join(gitDir, 'HEAD'))) {
    result.borrowedDirectories = workspace.borrowedDirectories;
    await moveHead(path, commit, branch);
  } else {
    const checkoutPath = repository.root;
    result.borrowedDirectories = await writeGitDirectory(view, { destination: gitDir, checkoutPath, commit, branch });
  }
  if (preservesUserFiles) {
    await assertNoIgnoredFileOverwritten(view, workspace, treeish);
    await checkOutFiles(view, treeish);
    await updateSubmodules(view, repository.root, treeish);
  } else {
    const gitlinks = await resetFiles(view, treeish, preservedPaths);
    for (const submodule of await listSubmodules(view, repository.root, treeish, gitlinks))
      await resetSubmodule(submodule, gitDir, preservedPaths, result);
  }
  await copyIndex(view.indexFile, join(gitDir, 'index'));
  await updateWorkspaceMetadata(workspace, {
    treeish,
    borrowedDirectories: result.borrowedDirectories,
    ...(result.hasDeinitializedSubmodule && { setup: null }),
  });
}

/** Lists the initialized submodules of `workspace` at every depth, with paths relative to its root. */
async function listInitializedSubmodules(
  view: WorkTreeView,
  checkoutPath: string,
  treeish: string,
): Promise<Submodule[]> {
  if (!existsSync(join(view.path, '.gitmodules'))) return [];
  const found: Submodule[] = [];
  for (const submodule of await listSubmodules(view, checkoutPath, treeish)) {
    // `setup` may have checked out another commit, as `git submodule update --remote` does.
    if (!submodule.ownGitDir || !(await hasObject(submodule.view, submodule.commit))) continue;
    const nested = await listInitializedSubmodules(submodule.view, submodule.checkoutPath, submodule.commit);
    found.push(submodule, ...nested.map((each) => ({ ...each, path: `${submodule.path}/${each.path}` })));
  }
  return found;
}

/** Restores the tracked files and the index to `contents`. Untracked files and the rest of `.git` stay as they are. */
export async function restoreTrackedFiles(
  repository: Repository,
  workspace: Workspace,
  { commit, tree: treeish = commit }: WorkspaceContents,
): Promise<void> {
  const view = getWorkspaceView(repository, workspace);
  workspace.built = undefined;
  await checkOutFiles(view, treeish);
  for (const submodule of await listInitializedSubmodules(view, repository.root, treeish))
    await checkOutFiles(submodule.view, submodule.commit);
  if (isRealDirectory(join(view.path, '.git'))) await copyIndex(view.indexFile, join(view.path, '.git', 'index'));
  if (workspace.treeish !== treeish) await updateWorkspaceMetadata(workspace, { treeish });
}

async function listViewUntrackedPaths(view: WorkTreeView): Promise<string[]> {
  const excludes = ['--others', '--exclude-standard', '--exclude=node_modules/'];
  const [files, ignoredPaths] = await Promise.all([
    listFiles(view, ...excludes),
    listFiles(view, ...excludes, '--ignored', '--directory'),
  ]);
  // Git also lists a directory that is not ignored itself but contains only ignored paths, followed by those paths.
  const leafPaths = ignoredPaths.filter(
    (path, index) => !path.endsWith('/') || !ignoredPaths[index + 1]?.startsWith(path),
  );
  return [...files, ...leafPaths];
}

/**
 * Lists the untracked and ignored paths of `workspace` and its submodules. A directory is one entry that ends in "/"
 * only if it is ignored itself, a `node_modules` or a nested repository.
 */
export async function listUntrackedPaths(repository: Repository, workspace: Workspace): Promise<string[]> {
  const view = getWorkspaceView(repository, workspace);
  const paths = await listViewUntrackedPaths(view);
  const submodules = workspace.treeish ? await listInitializedSubmodules(view, repository.root, workspace.treeish) : [];
  for (const submodule of submodules) {
    await runViewGit(submodule.view, ['read-tree', '--reset', submodule.commit]);
    for (const path of await listViewUntrackedPaths(submodule.view)) paths.push(`${submodule.path}/${path}`);
  }
  return paths.sort();
}

import { createHash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { listChangedPaths, type Change, type ChangedFile } from '#shared/domain/change.ts';
import type { TaskKey } from '#shared/domain/task.ts';
import { isRealDirectory } from '#electron/platform/fs/directories.ts';
import { resolveSafePath } from '#electron/platform/fs/subpaths.ts';
import { createScratchCommit } from '#electron/platform/git/commit.ts';
import { listChangedFiles, parseRawDiff } from '#electron/platform/git/diff.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { retainAttemptCommit } from './attempt-refs.ts';
import { findGitDirectory } from './git-directory.ts';
import { readSubmoduleNames } from './submodules.ts';
import { assertNoUnmergedRefs, assertSubmodulesSaved, isCoveredBy } from './unsaved-work.ts';
import {
  GITLINK_MODE,
  joinFields,
  listFiles,
  rebuildIndex,
  runViewGit,
  selectIgnoredPaths,
  type WorkTreeView,
} from './view.ts';
import { getWorkspaceView, updateWorkspaceMetadata, type Workspace } from './workspace.ts';

/** The files of a workspace as one commit on `base`. */
export interface Snapshot extends Change {
  hash: string;
  paths: string[];
}

const EXECUTABLE_MODE = '100755';

export function describeSnapshot(change: Change, files: readonly ChangedFile[]): Snapshot {
  const parts = files.map((file) => [file.oldPath, file.path, file.oldMode, file.newMode, file.oldBlob, file.newBlob]);
  return { ...change, hash: hashStrings(JSON.stringify(parts)).slice(0, 16), paths: listChangedPaths(files) };
}

async function hashFile(path: string): Promise<string> {
  const content = await readFile(path).catch(() => '');
  return createHash('sha256').update(content).digest('hex');
}

/** Records the content of the files that `setup` created, so that a snapshot can tell which of them were edited. */
export async function recordGeneratedFileHashes(workspace: Workspace): Promise<void> {
  const generatedFileHashes: Record<string, string> = {};
  for (const path of workspace.setup?.generatedPaths ?? []) {
    if (!path.endsWith('/')) generatedFileHashes[path] = await hashFile(join(workspace.path, path));
  }
  if (JSON.stringify(generatedFileHashes) !== JSON.stringify(workspace.generatedFileHashes))
    await updateWorkspaceMetadata(workspace, { generatedFileHashes });
}

/**
 * Selects the added `files` that are not the task's work, even when no `.gitignore` covers them: included copies, and
 * what `setup` created unless it was edited or is among `forcedPaths`.
 */
async function listProvidedPaths(
  { path: root, copies, setup, generatedFileHashes }: Workspace,
  files: readonly ChangedFile[],
  forcedPaths: ReadonlySet<string>,
): Promise<string[]> {
  const isProvided = async (path: string): Promise<boolean> => {
    if (copies.includes(path)) return true;
    if (!isCoveredBy(setup?.generatedPaths ?? [], path) || forcedPaths.has(path)) return false;
    const hash = generatedFileHashes[path];
    return !hash || hash === (await hashFile(join(root, path)));
  };
  const providedPaths: string[] = [];
  for (const { status, path } of files) if (status === 'added' && (await isProvided(path))) providedPaths.push(path);
  return providedPaths;
}

async function removeFromIndex(view: WorkTreeView, paths: readonly string[]): Promise<void> {
  await runViewGit(view, ['update-index', '--force-remove', '-z', '--stdin'], { input: joinFields(paths) });
}

/** Runs `git ls-files` with `args` in the repository that `directory` itself has. Empty if that is gone or corrupt. */
async function listOwnIndex(directory: string, ...args: string[]): Promise<string[]> {
  const gitDir = findGitDirectory(directory);
  if (!gitDir) return [];
  return splitFields(await readGitOutput({ path: directory, gitDir }, ['ls-files', '-z', ...args], { expect: [128] }));
}

/** Adds those of `paths` that are files, ignored or not. */
async function addFiles(view: WorkTreeView, paths: readonly string[]): Promise<void> {
  const files: string[] = [];
  for (const path of paths) {
    const absolutePath = await resolveSafePath(view.path, path);
    if (absolutePath && isFileOrSymlink(absolutePath)) files.push(path);
  }
  if (files.length > 0)
    await runViewGit(view, ['update-index', '--add', '--replace', '-z', '--stdin'], { input: joinFields(files) });
}

function isFileOrSymlink(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Stages the files of each nested repository that is not in `submodulePaths` as plain files, and all other files. */
async function stageNestedRepositories(view: WorkTreeView, submodulePaths: ReadonlySet<string>): Promise<void> {
  const emptyBlob = await runViewGit(view, ['hash-object', '--stdin'], { input: '' });
  const committedPaths: string[] = [];
  const visited = new Set<string>();
  for (;;) {
    const directories = (await listFiles(view, '--others', '--exclude-standard')).filter(
      (path) => path.endsWith('/') && !submodulePaths.has(path.slice(0, -1)) && !visited.has(path),
    );
    if (directories.length === 0) break;
    // Git treats a directory with an index entry as a plain one. `git add` then drops the entry, which has no file.
    const input = joinFields(directories.map((directory) => `100644 ${emptyBlob}\t${directory}.jefe-placeholder`));
    await runViewGit(view, ['update-index', '--replace', '-z', '--index-info'], { input });
    for (const directory of directories) {
      visited.add(directory);
      for (const path of await listOwnIndex(join(view.path, directory))) committedPaths.push(directory + path);
    }
  }
  await runViewGit(view, ['add', '--all']);
  await addFiles(view, committedPaths);
}

async function commitIndex(view: WorkTreeView, base: string): Promise<[Change, ChangedFile[]]> {
  const { root } = view.repository;
  const tree = await runViewGit(view, ['write-tree']).catch(async () => {
    // The user's `git gc` does not know this index, and may have pruned an object in it.
    await rebuildIndex(view, view);
    await runViewGit(view, ['add', '--update']);
    return runViewGit(view, ['write-tree']);
  });
  const change = { base, head: await createScratchCommit(root, tree, base) };
  return [change, await listChangedFiles(root, change)];
}

/** Commits every file of `view` that is not ignored, and `forcedPaths`. */
async function commitFiles(
  view: WorkTreeView,
  base: string,
  forcedPaths: readonly string[],
): Promise<[Change, ChangedFile[]]> {
  await addFiles(view, forcedPaths);
  // It fails on a nested repository without a commit.
  const isStaged = await runViewGit(view, ['add', '--all']).then(
    () => true,
    () => false,
  );
  const listSubmodulePaths = async (): Promise<Set<string>> =>
    new Set((await readSubmoduleNames(view, `--file=${join(view.path, '.gitmodules')}`)).keys());
  if (!isStaged) await stageNestedRepositories(view, await listSubmodulePaths());
  const [change, files] = await commitIndex(view, base);
  const newGitlinks = files.filter(({ oldMode, newMode }) => newMode === GITLINK_MODE && oldMode !== GITLINK_MODE);
  if (newGitlinks.length === 0) return [change, files];
  const submodulePaths = await listSubmodulePaths();
  await removeFromIndex(
    view,
    newGitlinks.map(({ path }) => path).filter((path) => !submodulePaths.has(path)),
  );
  await stageNestedRepositories(view, submodulePaths);
  return commitIndex(view, base);
}

/** A reset leaves both indexes identical. While they still are, three git processes can be skipped. */
async function hasOwnIndexChanged({ path, indexFile }: WorkTreeView): Promise<boolean> {
  const [ownHash, privateHash] = await Promise.all([hashFile(join(path, '.git', 'index')), hashFile(indexFile)]);
  return ownHash !== privateHash;
}

/**
 * Copies to the private index what only the workspace's own index says, and the files do not: that an ignored file is
 * no longer tracked, an executable bit where `core.fileMode` is off, and the commit of an uninitialized submodule.
 */
async function stageIndexOnlyChanges(view: WorkTreeView, base: string): Promise<void> {
  const gitDir = findGitDirectory(view.path);
  if (!gitDir || !existsSync(join(gitDir, 'index'))) return;
  const tree = await runViewGit(view, ['write-tree']).catch(() => base);
  const args = ['diff-index', '--cached', '--raw', '-z', '--ignore-submodules=none', tree, '--'];
  const files = parseRawDiff(await readGitOutput({ path: view.path, gitDir }, args, { expect: [128] }));
  const removedPaths = files.filter(({ status }) => status === 'deleted').map(({ path }) => path);
  const untrackedPaths = await selectIgnoredPaths(view, removedPaths);
  if (untrackedPaths.length > 0) await removeFromIndex(view, untrackedPaths);
  const entries = files.flatMap(({ path, oldMode, newMode, newBlob }) => {
    const absolutePath = join(view.path, path);
    if (newMode === GITLINK_MODE)
      return isRealDirectory(absolutePath) && !findGitDirectory(absolutePath) ? [`${newMode} ${newBlob}\t${path}`] : [];
    const isModeChanged =
      oldMode !== newMode && [oldMode, newMode].includes(EXECUTABLE_MODE) && newMode.startsWith('100');
    // `git add` replaces the blob, and keeps the mode only if it cannot read one from the file.
    return isModeChanged ? [`${newMode} ${newBlob}\t${path}`] : [];
  });
  if (entries.length > 0)
    await runViewGit(view, ['update-index', '--replace', '-z', '--index-info'], { input: joinFields(entries) });
}

/**
 * Makes one commit on `base` from the files in `workspace`, committed or not, and retains it. Returns null if the
 * workspace is gone. Throws if it contains work that the commit cannot include. `number` is the attempt's, or "opened"
 * for edits by the user, whose branches and stash are their own concern.
 */
export async function commitWorkspaceSnapshot(
  repository: Repository,
  workspace: Workspace,
  { key, number, base }: { key: TaskKey; number: number | 'opened'; base: string },
): Promise<Snapshot | null> {
  if (!isRealDirectory(workspace.path)) return null;
  const view = getWorkspaceView(repository, workspace);
  await mkdir(dirname(view.indexFile), { recursive: true, mode: 0o700 });
  await rm(`${view.indexFile}.lock`, { force: true });
  if (!existsSync(view.indexFile)) await runViewGit(view, ['read-tree', base]);
  const hasOwnChanges = await hasOwnIndexChanged(view);
  if (hasOwnChanges) await stageIndexOnlyChanges(view, base);
  const needsForcedPaths = hasOwnChanges || Boolean(workspace.setup?.generatedPaths.length);
  const forcedPaths = needsForcedPaths
    ? await listOwnIndex(workspace.path, '--cached', '--ignored', '--exclude-standard')
    : [];
  let [change, files] = await commitFiles(view, base, forcedPaths);
  const providedPaths = await listProvidedPaths(workspace, files, new Set(forcedPaths));
  if (providedPaths.length > 0) {
    await removeFromIndex(view, providedPaths);
    [change, files] = await commitIndex(view, base);
  }
  const snapshot = describeSnapshot(change, files);
  await Promise.all([
    retainAttemptCommit(repository, key, number, change),
    assertSubmodulesSaved(workspace, view, change, files),
    number === 'opened' || assertNoUnmergedRefs(view, base, [...snapshot.paths, ...providedPaths]),
  ]);
  return snapshot;
}

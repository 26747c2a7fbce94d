import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isRealDirectory, removeRecursively } from '#electron/platform/fs/directories.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { splitFields, type GitOptions } from '#electron/platform/git/run.ts';
import { findSlotDirectory, getPrivateDirectory } from './layout.ts';
import { runViewGit, type WorkTreeView } from './view.ts';
import writeFileAtomic from 'write-file-atomic';

/** An agent never works in a gate's workspace. */
export type WorkspaceKind = 'agent' | 'gate';

/** The last successful run of `setup` in a workspace. */
export interface SetupRecord {
  /** Identifies the inputs of that run. */
  key: string;
  /** The untracked paths that it created. A directory ends in "/". */
  generatedPaths: string[];
}

/** An object store of the user's (`source`), and the path by which the workspace's `.git` refers to it. */
export interface BorrowedDirectory {
  source: string;
  path: string;
}

/** Stored outside the workspace, where no agent or command writes. */
export interface WorkspaceMetadata {
  /** Set to null by a reset that could not preserve what `setup` created. */
  setup: SetupRecord | null;
  /** The files that `.worktreeinclude` brought in. */
  copies: string[];
  /** The tree or commit whose files the last reset wrote. */
  treeish: string | null;
  borrowedDirectories: BorrowedDirectory[];
  /** The content hash of each file in `setup.generatedPaths` when the task's work began. */
  generatedFileHashes: Record<string, string>;
  /** It contains files that only the user may delete, so it is neither reused nor removed. */
  isRetained: boolean;
  /** Names those files, branches and stash entries. */
  retainedItems: string[];
}

export interface Workspace extends WorkspaceMetadata {
  path: string;
  kind: WorkspaceKind;
  /** For temporary files. It is outside `path`, exists after a reset, and is deleted only with the workspace. */
  scratchDirectory: string;
  /** Identifies the tree and setup that were last built here. A reset clears it. Not stored. */
  built?: string;
}

const EMPTY_METADATA: WorkspaceMetadata = {
  setup: null,
  copies: [],
  treeish: null,
  borrowedDirectories: [],
  generatedFileHashes: {},
  isRetained: false,
  retainedItems: [],
};

export const getMetadataFile = (path: string): string => join(getPrivateDirectory(path), 'metadata.json');

function readMetadata(path: string): Partial<Workspace> {
  try {
    return JSON.parse(readFileSync(getMetadataFile(path), 'utf8')) as Workspace;
  } catch {
    return {};
  }
}

/** Returns the path of the workspace that was created in `slot`, if any. */
export function findStoredPath(slot: string): string | null {
  const { path } = readMetadata(join(slot, 'any'));
  return path ? join(slot, basename(path)) : null;
}

export function loadWorkspace(path: string): Workspace {
  const kind = basename(findSlotDirectory(path) ?? '').startsWith('g') ? 'gate' : 'agent';
  const scratchDirectory = join(getPrivateDirectory(path), 'scratch');
  return { ...EMPTY_METADATA, ...readMetadata(path), path, kind, scratchDirectory };
}

export async function updateWorkspaceMetadata(workspace: Workspace, update: Partial<WorkspaceMetadata>): Promise<void> {
  Object.assign(workspace, update);
  await mkdir(getPrivateDirectory(workspace.path), { recursive: true, mode: 0o700 });
  const json = JSON.stringify({ ...workspace, built: undefined });
  await writeFileAtomic(getMetadataFile(workspace.path), json, { mode: 0o600 });
}

const getIndexFile = ({ path }: Workspace): string => join(getPrivateDirectory(path), 'index');

export function getWorkspaceView(repository: Repository, workspace: Workspace): WorkTreeView {
  return { repository, path: workspace.path, gitDir: repository.gitDir, indexFile: getIndexFile(workspace) };
}

/** Runs git in Jefe's private view of `workspace`. HEAD and the refs there are the user's: never write them. */
export function runWorkspaceGit(
  repository: Repository,
  workspace: Workspace,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return runViewGit(getWorkspaceView(repository, workspace), args, options);
}

/** Lists the paths in which the workspace's own index, as a hook left it, differs from `tree`. */
export async function listStagedPaths(repository: Repository, workspace: Workspace, tree: string): Promise<string[]> {
  const env = { GIT_INDEX_FILE: join(workspace.path, '.git', 'index') };
  const args = ['diff-index', '--cached', '--name-only', '-z', tree, '--'];
  return splitFields(await runWorkspaceGit(repository, workspace, args, { env }));
}

/** The directories that a sandbox must mount, each `source` at `path`, for git to work in `workspace`. */
export function listBorrowedDirectories(_repository: Repository, workspace: Workspace): BorrowedDirectory[] {
  return workspace.borrowedDirectories.filter(({ source }) => existsSync(source));
}

/** False when the directory, its repository or its private index was deleted. */
export function isIntact(workspace: Workspace): boolean {
  const { path } = workspace;
  return isRealDirectory(path) && existsSync(join(path, '.git', 'HEAD')) && existsSync(getIndexFile(workspace));
}

/** Deleting the directory is how the user ends the retention. */
export function isRetained(workspace: Workspace): boolean {
  return workspace.isRetained && isRealDirectory(workspace.path);
}

export async function removeWorkspace(workspace: Workspace): Promise<void> {
  const { path } = workspace;
  // First, so that a crash leaves no setup record for a partly deleted directory.
  await rm(getMetadataFile(path), { force: true });
  Object.assign(workspace, EMPTY_METADATA, { built: undefined });
  await removeRecursively(getPrivateDirectory(path));
  await removeRecursively(findSlotDirectory(path) ?? path);
}

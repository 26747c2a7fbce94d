import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { cp, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { ParentChange } from '#shared/domain/candidate.ts';
import type { Change } from '#shared/domain/change.ts';
import type { Takeover } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { copyIndex, isRealDirectory, removeRecursively } from '#electron/platform/fs/directories.ts';
import { getDataDirectory } from '#electron/platform/fs/locations.ts';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import { findCurrentBranch, findTip } from '#electron/platform/git/refs.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { createSafeName } from '#electron/platform/text/hash.ts';
import { findGitDirectory, writeGitDirectory } from './git-directory.ts';
import { findSlotDirectory } from './layout.ts';
import { DEFAULT_BRANCH } from './reset.ts';
import { listFiles, rebuildIndex, selectIgnoredPaths, type WorkTreeView } from './view.ts';
import { getMetadataFile, getWorkspaceView, loadWorkspace, updateWorkspaceMetadata } from './workspace.ts';

// A legacy workspace is a linked worktree of the user's repository in Jefe's data directory.

const LEGACY_NAME = /^jefe-(?:agent|gate)-\d+/;

/** The content of `<path>.json`. */
interface LegacyMetadata {
  setup?: { made: string[] } | null;
  copies?: string[];
  origin?: { tip: string; foundations: ParentChange[]; base: string; conflicted?: string[] } | null;
  unstaged?: Change | null;
}

/** Lists the legacy workspaces of `repository`, converted or not, of which any file remains. */
export function listLegacyWorkspacePaths({ gitDir }: Repository): string[] {
  const directory = join(getDataDirectory(), 'workspaces', createSafeName(gitDir, basename(dirname(gitDir))));
  if (!existsSync(directory)) return [];
  const names = new Set(readdirSync(directory).flatMap((name) => LEGACY_NAME.exec(name)?.[0] ?? []));
  return [...names].map((name) => join(realpathSync.native(directory), name));
}

const readText = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');

async function readLegacyMetadata(path: string): Promise<LegacyMetadata> {
  return JSON.parse((await readText(`${path}.json`)) || '{}') as LegacyMetadata;
}

/** Returns the takeover state that was stored beside the legacy workspace at `path`. */
export async function readLegacyTakeover(path: string): Promise<Takeover> {
  const { origin, unstaged } = await readLegacyMetadata(path).catch((): LegacyMetadata => ({}));
  const start = origin ? { tip: origin.tip, parents: origin.foundations, base: origin.base } : null;
  return { start, conflictedPaths: origin?.conflicted ?? [], pendingChange: unstaged ?? null, openedAt: null };
}

/** Returns the directory under `.git/worktrees` that records the worktree at `path`, if there is one. */
async function findWorktreeRecord({ gitDir }: Repository, path: string): Promise<string | null> {
  const directory = join(gitDir, 'worktrees');
  for (const name of existsSync(directory) ? readdirSync(directory) : []) {
    const link = (await readText(join(directory, name, 'gitdir'))).trim();
    if (link && resolve(directory, name, dirname(link)) === path) return join(directory, name);
  }
  return null;
}

/** Moves the repository of each submodule in `view` out of the worktree's `record`, into the submodule itself. */
async function embedSubmodules(view: WorkTreeView, record: string): Promise<void> {
  for (const entry of await listFiles(view, '--stage')) {
    if (!entry.startsWith('160000 ')) continue;
    const path = join(view.path, entry.slice(entry.indexOf('\t') + 1));
    const gitDir = findGitDirectory(path);
    if (!gitDir) continue;
    await embedSubmodules({ ...view, path, gitDir, indexFile: join(gitDir, 'index') }, record);
    if (!isSubpath(record, gitDir)) continue;
    await cp(gitDir, join(path, '.git.new'), { recursive: true });
    await readGitOutput('.', ['config', '--file', join(path, '.git.new', 'config'), '--unset', 'core.worktree'], {
      expect: [5],
    });
    await replaceGitEntry(path, join(path, '.git.new'));
  }
}

async function replaceGitEntry(workTree: string, gitDir: string): Promise<void> {
  await rm(join(workTree, '.git'), { force: true });
  await rename(gitDir, join(workTree, '.git'));
}

/** A legacy record lists any untracked directory as one entry, which would drop a new file in it from the change. */
async function listGeneratedPaths(view: WorkTreeView, legacyPaths: readonly string[]): Promise<string[]> {
  const isExact = (path: string): boolean => !path.endsWith('/') || basename(path) === 'node_modules';
  const directories = legacyPaths.filter((path) => !isExact(path));
  return [...legacyPaths.filter(isExact), ...(await selectIgnoredPaths(view, directories))];
}

/** Makes the worktree at `path` a repository of its own with the same files, HEAD and index. Safe to repeat. */
async function convertWorktree(repository: Repository, path: string, record: string | null): Promise<void> {
  const workspace = loadWorkspace(path);
  const view = getWorkspaceView(repository, workspace);
  if (!existsSync(getMetadataFile(path))) {
    const legacy = await readLegacyMetadata(path);
    await updateWorkspaceMetadata(workspace, {
      setup: legacy.setup ? { key: '', generatedPaths: await listGeneratedPaths(view, legacy.setup.made) } : null,
      copies: legacy.copies ?? [],
    });
  }
  const location = record && { path, gitDir: record };
  const head = location && (await findTip(location, 'HEAD'));
  if (!head || isRealDirectory(join(path, '.git'))) return;
  const legacyView = { ...view, gitDir: location.gitDir, indexFile: join(location.gitDir, 'index') };
  await embedSubmodules(legacyView, location.gitDir);
  await rebuildIndex(view, legacyView);
  const destination = `${view.indexFile}.git`;
  const branch = (await findCurrentBranch(location)) ?? DEFAULT_BRANCH;
  const options = { destination, checkoutPath: repository.root, commit: head.commit, branch };
  await updateWorkspaceMetadata(workspace, { borrowedDirectories: await writeGitDirectory(view, options) });
  await copyIndex(view.indexFile, join(destination, 'index'));
  await replaceGitEntry(path, destination);
}

async function upgradeWorkspace(repository: Repository, path: string, isReserved: boolean): Promise<void> {
  const record = await findWorktreeRecord(repository, path);
  if (!record && !existsSync(`${path}.json`)) return;
  if (!isReserved) await removeRecursively(path);
  else if (isRealDirectory(path)) await convertWorktree(repository, path, record);
  // `git worktree prune` would also drop the user's own worktrees that are offline.
  if (record) await removeRecursively(record);
  for (const suffix of ['result', 'changed', 'message', 'new', 'json']) await removeRecursively(`${path}.${suffix}`);
}

/**
 * Detaches each legacy workspace from the user's repository. One in `reservedPaths` is converted and keeps its path;
 * any other is deleted. Returns a message for each that failed, which the next call tries again. The caller must own
 * the repository.
 */
export async function upgradeLegacyWorkspaces(repository: Repository, reservedPaths: Set<string>): Promise<string[]> {
  const failures: string[] = [];
  for (const path of new Set([...listLegacyWorkspacePaths(repository), ...reservedPaths])) {
    if (findSlotDirectory(path) || !LEGACY_NAME.test(basename(path))) continue;
    await upgradeWorkspace(repository, path, reservedPaths.has(path)).catch((error: unknown) =>
      failures.push(`The workspace ${path} is still a linked worktree of this repository: ${getErrorMessage(error)}`),
    );
  }
  return failures;
}

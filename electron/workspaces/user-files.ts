import { existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Takeover } from '#shared/domain/task.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { listUntrackedPaths } from './reset.ts';
import { isCoveredBy, listLocalRefs } from './unsaved-work.ts';
import { listSubtrees, runViewGit } from './view.ts';
import { getWorkspaceView, type Workspace } from './workspace.ts';

/** Only tools write these, and they can do so again. */
const DISPOSABLE_NAMES = new Set([
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.turbo',
  '.nx',
  '.DS_Store',
]);

async function hasFileChangedAfter(path: string, time: number): Promise<boolean> {
  const stats = DISPOSABLE_NAMES.has(basename(path)) ? null : await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return stats !== null && stats.ctimeMs > time;
  for (const name of await readdir(path)) if (await hasFileChangedAfter(join(path, name), time)) return true;
  return false;
}

/**
 * Lists what the user may have created in `workspace` that its snapshot, which was just made, does not include: ignored
 * files, nested repositories, stash entries, and branches other than the current one.
 */
export async function listUserData(
  repository: Repository,
  workspace: Workspace,
  { start, openedAt }: Takeover,
): Promise<string[]> {
  if (!existsSync(workspace.path)) return [];
  const { copies, setup } = workspace;
  const view = getWorkspaceView(repository, workspace);
  const providedPaths = [...copies, ...(setup?.generatedPaths ?? [])];
  const items: string[] = [];
  for (const path of await listUntrackedPaths(repository, workspace)) {
    const providedAt = isCoveredBy(providedPaths, path) ? (openedAt ?? 0) : 0;
    if (await hasFileChangedAfter(join(workspace.path, path), providedAt)) items.push(path);
  }
  const { directories } = await listSubtrees(view, await runViewGit(view, ['write-tree']));
  const nestedRepositories = directories
    .map((directory) => `${directory}/.git`)
    .filter((path) => existsSync(join(workspace.path, path)));
  const refs = await listLocalRefs(view, ['HEAD', ...(start ? [start.base] : [])]);
  return [
    ...items,
    ...nestedRepositories,
    ...refs.map(({ name }) => `the ${name.startsWith('stash@') ? 'stash entry' : 'branch'} ${name}`),
  ];
}

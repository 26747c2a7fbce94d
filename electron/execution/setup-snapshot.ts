import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { removeRecursively } from '#electron/platform/fs/directories.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import { getScratchPaths } from './scratch-paths.ts';

const ENTRIES_PER_TIME_SLICE = 500;

/** The metadata of every file that `setup` made, by absolute path. */
type Snapshot = Map<string, string>;

const cachedSnapshots = new WeakMap<Workspace, Snapshot>();
const getSnapshotPath = ({ scratchDirectory }: Workspace): string => join(scratchDirectory, 'setup-snapshot.json');

function formatStats(stats: Stats): string {
  if (stats.isDirectory()) return `directory ${stats.mode}`;
  // A program can restore `mtime` and not `ctime`; but a new hard link, as pnpm makes, changes `ctime` too.
  return `${stats.mode} ${stats.size} ${stats.ino} ${stats.mtimeMs} ${stats.nlink > 1 ? '' : stats.ctimeMs}`;
}

/**
 * Calls `visit` for each entry under `generatedPaths` and the private home, and enters a directory if it returns true.
 * The calls are synchronous because the thread pool costs several times as much as they do.
 */
async function walkSetupOutput(
  workspace: Workspace,
  generatedPaths: readonly string[],
  visit: (path: string, metadata: string) => boolean,
): Promise<void> {
  const pendingPaths = generatedPaths.map((path) => resolve(workspace.path, path));
  pendingPaths.push(getScratchPaths(workspace).homeDirectory);
  for (let count = 1, path = pendingPaths.pop(); path !== undefined; count++, path = pendingPaths.pop()) {
    if (count % ENTRIES_PER_TIME_SLICE === 0) await yieldToEventLoop();
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || !visit(path, formatStats(stats)) || !stats.isDirectory()) continue;
    for (const name of readdirSync(path)) pendingPaths.push(`${path}/${name}`);
  }
}

/** Records the state of `generatedPaths` right after `setup`. */
export async function saveSetupSnapshot(workspace: Workspace, generatedPaths: readonly string[]): Promise<void> {
  const snapshot: Snapshot = new Map();
  await walkSetupOutput(workspace, generatedPaths, (path, metadata) => Boolean(snapshot.set(path, metadata)));
  await writeFile(getSnapshotPath(workspace), JSON.stringify([...snapshot]));
  cachedSnapshots.set(workspace, snapshot);
}

export async function deleteSetupSnapshot(workspace: Workspace): Promise<void> {
  cachedSnapshots.delete(workspace);
  await rm(getSnapshotPath(workspace), { force: true });
}

/**
 * Deletes what commands have added under `generatedPaths` since the snapshot. Returns false if one has changed or
 * deleted something there, or if the snapshot or a directory cannot be read: `setup` must then run again.
 */
export async function restoreSetupSnapshot(workspace: Workspace, generatedPaths: readonly string[]): Promise<boolean> {
  try {
    const snapshot: Snapshot =
      cachedSnapshots.get(workspace) ?? new Map(JSON.parse(await readFile(getSnapshotPath(workspace), 'utf8')));
    const addedPaths: string[] = [];
    let unchangedCount = 0;
    await walkSetupOutput(workspace, generatedPaths, (path, metadata) => {
      if (!snapshot.has(path)) addedPaths.push(path);
      const isUnchanged = snapshot.get(path) === metadata;
      if (isUnchanged) unchangedCount++;
      return isUnchanged;
    });
    if (unchangedCount < snapshot.size) return false;
    for (const path of addedPaths) await removeRecursively(path);
    cachedSnapshots.set(workspace, snapshot);
    return true;
  } catch {
    return false;
  }
}

import { lstat, opendir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DiskUse } from '#shared/api/settings.ts';
import type { Task } from '#shared/domain/task.ts';
import { listRefs } from '#electron/platform/git/refs.ts';
import { getRecordFile, getRecordsRoot } from '#electron/registry/records.ts';
import { deleteAttemptRefs, ATTEMPT_REF_PREFIX } from '#electron/workspaces/attempt-refs.ts';
import { isRetained } from '#electron/workspaces/workspace.ts';
import type { Engine } from './engine.ts';

const MAX_RETAINED_MERGED_TASKS = 500;
const OUTPUT_RETENTION_MS = 30 * 24 * 3_600_000;

/** Follows no link. What vanishes meanwhile counts as nothing. */
async function measureBytes(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for await (const { name } of await opendir(path).catch(() => [])) bytes += await measureBytes(join(path, name));
  return bytes;
}

export async function getDiskUse({ repository, pool }: Engine): Promise<DiskUse> {
  const workspaces = pool.list();
  const [refs, recordBytes, storeBytes, ...workspaceBytes] = await Promise.all([
    listRefs(repository.root, ATTEMPT_REF_PREFIX),
    measureBytes(getRecordsRoot(repository.storeDir)),
    measureBytes(repository.storeDir),
    ...[...workspaces.flatMap(({ path, scratchDirectory }) => [path, scratchDirectory]), pool.cacheDirectory].map(
      measureBytes,
    ),
  ]);
  return {
    workspaces: workspaces.length,
    workspaceBytes: workspaceBytes.reduce((sum, bytes) => sum + bytes, 0),
    recordBytes,
    journalBytes: Math.max(storeBytes - recordBytes, 0),
    keptRefs: refs.length,
    retainedWorkspaces: workspaces
      .filter(isRetained)
      .map(({ path, retainedItems }) => ({ path, items: retainedItems })),
  };
}

/** The latest last. */
function listMergedTasks({ registry }: Engine): Task[] {
  const merged = [...registry.state.tasks.values()].filter(
    ({ status, workspace }) => status === 'merged' && !workspace,
  );
  return merged.sort((a, b) => a.since - b.since);
}

/** Bounds the attempt refs over months of use. */
export function pruneAttemptRefs(engine: Engine): Promise<void> {
  return deleteAttemptRefs(engine.repository, listMergedTasks(engine).slice(0, -MAX_RETAINED_MERGED_TASKS));
}

const listOutputIds = ({ attempts }: Task): string[] =>
  attempts.flatMap(({ record, gates }) => [record, ...gates.flatMap(({ log }) => log ?? [])]);

/** Removes idle workspaces, the attempt refs of merged tasks, and their old transcripts and logs. */
export async function freeDisk(engine: Engine): Promise<void> {
  const { repository, registry, pool } = engine;
  const merged = listMergedTasks(engine);
  await engine.speculativeRunner.cancelRuns();
  await Promise.all([pool.removeIdle(), deleteAttemptRefs(repository, merged)]);
  const old = new Set(merged.filter(({ since }) => Date.now() - since > OUTPUT_RETENTION_MS));
  // Tasks share the log of a shared run.
  const needed = new Set([...registry.state.tasks.values()].filter((task) => !old.has(task)).flatMap(listOutputIds));
  for (const id of new Set([...old].flatMap(listOutputIds))) {
    if (needed.has(id)) continue;
    for (const part of ['transcript', 'log'] as const)
      await rm(getRecordFile(repository.storeDir, id, part), { force: true });
  }
}

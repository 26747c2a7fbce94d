import { lstat, readFile, rm } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MergeOperation } from '#shared/domain/events.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { getGitDirectory } from '#electron/platform/git/worktrees.ts';
import { listProcesses } from '#electron/platform/process/table.ts';

const EXIT_TIMEOUT_MS = 60_000;
/** A file's time comes from a coarser clock than the trace's. */
export const FILE_CLOCK_LAG_MS = 20;
/** Matches the trace events that git writes only after it has acquired `index.lock`. */
const INDEX_LOCKED_EVENT = /"time":"([^"]+)".*"category":"(?:unpack_trees"|index","label":"do_write_index")/g;

export const getTraceFile = ({ storeDir }: Repository): string => join(storeDir, 'landing.trace');

interface GitTrace {
  pid: number;
  exited: boolean;
  startedAt: number;
  /** The time of the last event that shows git with the index lock; 0 if there is none. */
  indexLockedAt: number;
}

async function readTrace(repository: Repository): Promise<GitTrace | null> {
  const text = await readFile(getTraceFile(repository), 'utf8').catch(() => '');
  const [, sid, pid = '', time = ''] = /"sid":"([^"]*-P([\da-f]+))".*?"time":"([^"]+)"/.exec(text) ?? [];
  if (!sid) return null;
  const lockedTime = [...text.matchAll(INDEX_LOCKED_EVENT)].at(-1)?.[1];
  return {
    pid: parseInt(pid, 16),
    exited: text.includes(`"event":"atexit","sid":"${sid}"`),
    startedAt: Date.parse(time) - FILE_CLOCK_LAG_MS,
    // `Date.parse` drops the microseconds.
    indexLockedAt: lockedTime ? Date.parse(lockedTime) + 1 : 0,
  };
}

/** Waits for the git process of an earlier owner's merge. Returns its trace, if it was killed. */
export async function findKilledGit(repository: Repository): Promise<GitTrace | null> {
  for (const start = Date.now(); Date.now() - start < EXIT_TIMEOUT_MS; await sleep(25)) {
    const processes = await listProcesses();
    const trace = await readTrace(repository);
    if (!trace || trace.exited) return null;
    const isSinceBoot = trace.startedAt > Date.now() - uptime() * 1000;
    if (!isSinceBoot || !processes.some(({ pid }) => pid === trace.pid)) return trace;
  }
  return null;
}

/** Returns the creation time of the file at `path`, or NaN if it does not exist. */
async function getCreationTime(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => null);
  return stats ? stats.birthtimeMs || stats.mtimeMs : NaN;
}

/** Removes the locks that the git process of `trace` provably created. The merge queue reports any other. */
export async function removeGitLocks(
  { gitDir }: Repository,
  { target, to }: MergeOperation,
  checkout: string | null,
  trace: GitTrace,
): Promise<void> {
  const refLock = join(gitDir, 'refs', 'heads', `${target}.lock`);
  // A ref's lock contains the new commit, and no other process has this one.
  const ownsRefLock = (await readFile(refLock, 'utf8').catch(() => '')).trim() === to;
  if (checkout) {
    const checkoutGitDir = await getGitDirectory(checkout);
    const indexLock = join(checkoutGitDir, 'index.lock');
    const createdAt = await getCreationTime(indexLock);
    // No other process can have created the lock before a time at which that git had it.
    if (createdAt >= trace.startedAt && createdAt <= trace.indexLockedAt) await rm(indexLock);
    // Git acquires the lock of HEAD before that of its branch, and releases it afterwards.
    if (ownsRefLock) await rm(join(checkoutGitDir, 'HEAD.lock'), { force: true });
  }
  if (ownsRefLock) await rm(refLock);
}

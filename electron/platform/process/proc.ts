// Linux's process table. Reads are synchronous: /proc is in memory, and the thread pool costs several times the read.
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { parseRunTags } from './run-tags.ts';
import type { ProcessLister, RunningProcess } from './running-process.ts';

const READS_PER_TIME_SLICE = 100;
const MAX_SCAN_COUNT = 50;
/** With fewer forks than this, process ids cannot have wrapped around. */
const MAX_FORKS_WITHOUT_WRAPAROUND = 4_000;
const PF_EXITING = 0x4;
const PF_KTHREAD = 0x20_0000;

/** Null for a process that has ended, or for what another user's process does not show. */
function readProcFile(path: string): string | null {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return null;
  }
}

interface Stat extends Omit<RunningProcess, 'runTags'> {
  inKernel: boolean;
  ended: boolean;
  emptyEnvironment: boolean;
}

function readStat(pid: number): Stat {
  const stat = readProcFile(`${pid}/stat`);
  // Numbered as in proc_pid_stat(5). The second is a name, which may contain spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
  const getField = (number: number): number => Number(fields[number - 3]);
  return {
    pid,
    parent: getField(4),
    group: getField(5),
    started: getField(22),
    inKernel: (getField(9) & PF_KTHREAD) !== 0,
    ended: stat === null || fields[0] === 'Z',
    emptyEnvironment: (getField(9) & PF_EXITING) !== 0 || (getField(51) !== 0 && getField(50) === getField(51)),
  };
}

const getForkCount = (): number => Number(/^processes (\d+)/m.exec(readProcFile('stat') ?? '')?.[1]);

function listPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

/**
 * Rescans if a process exited during the scan, since it may have forked first, or had no environment, as happens during
 * `exec`. Either case could hide a daemon.
 */
async function scanProcesses(pids: () => number[], startedSince: number): Promise<RunningProcess[]> {
  const found = new Map<number, RunningProcess>();
  const scannedPids = new Set<number>();
  for (let scanCount = 0, needsRescan = true; needsRescan && scanCount < MAX_SCAN_COUNT; scanCount++) {
    needsRescan = false;
    if (scanCount > 1) await sleep(1);
    for (const pid of pids().filter((listed) => !scannedPids.has(listed))) {
      scannedPids.add(pid);
      if (scannedPids.size % READS_PER_TIME_SLICE === 0) await setImmediate();
      const { parent, group, started, inKernel, ended } = readStat(pid);
      if (inKernel || started < startedSince) continue;
      const environment = ended ? null : readProcFile(`${pid}/environ`);
      const currentStat = environment || ended ? null : readStat(pid);
      if (ended || currentStat?.ended) found.delete(pid);
      else found.set(pid, { pid, parent, group, started, runTags: parseRunTags(environment ?? '') });
      if (environment === '' && !currentStat?.emptyEnvironment) scannedPids.delete(pid);
      needsRescan ||= !environment;
    }
  }
  return [...found.values()];
}

export function listFromProc(): Promise<RunningProcess[]> {
  return scanProcesses(listPids, 0);
}

/** Reads only the ids assigned since `first` if possible, so that the cost does not grow with the machine's load. */
export function listFromProcSince(first: number): ProcessLister {
  const forksBefore = getForkCount();
  const { started } = readStat(first);
  function listRecentPids(): number[] {
    const pids = listPids();
    const last = Number(readProcFile('loadavg')?.split(' ')[4]);
    const inOrder = last >= first && getForkCount() - forksBefore < MAX_FORKS_WITHOUT_WRAPAROUND;
    return inOrder ? pids.filter((pid) => pid >= first && pid <= last) : pids;
  }
  return () => scanProcesses(listRecentPids, started);
}

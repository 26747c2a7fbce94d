import { listFromProc, listFromProcSince } from './proc.ts';
import { listProcessesWithPs } from './ps.ts';
import type { ProcessLister, RunningProcess } from './running-process.ts';

/** Every living process. Windows shows no other process's environment, so there the list is empty. */
export async function listProcesses(): Promise<RunningProcess[]> {
  if (process.platform === 'win32') return [];
  return process.platform === 'linux' ? listFromProc() : listProcessesWithPs();
}

/** Lists at least the process that has just been started, and all that start after it. */
export function createProcessLister(pid: number): ProcessLister {
  return process.platform === 'linux' ? listFromProcSince(pid) : listProcesses;
}

/** This process, its parent, and so on. */
export function listOwnAncestors(table: readonly RunningProcess[]): RunningProcess[] {
  const byPid = new Map(table.map((entry) => [entry.pid, entry]));
  const ancestors = new Set<RunningProcess>();
  for (let entry = byPid.get(process.pid); entry && !ancestors.has(entry); entry = byPid.get(entry.parent)) {
    ancestors.add(entry);
  }
  return [...ancestors];
}

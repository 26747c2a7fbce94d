import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessLister, RunningProcess } from './running-process.ts';
import { listOwnAncestors } from './table.ts';

const GRACE_MS = 1_000;
/** A process that is blocked in the kernel survives SIGKILL, and must not block Jefe. */
const TERMINATION_TIMEOUT_MS = 5_000;
const MAX_POLL_INTERVAL_MS = 50;

/** Processes that belong together, with all their descendants. Never Jefe itself or its ancestors. */
export interface ProcessTree {
  /** Lists the members and tracks them, so that they remain members after their parents exit. */
  find(): Promise<RunningProcess[]>;
  /** Sends SIGTERM to each member, then SIGKILL to those that remain. Returns the member count. */
  terminate(): Promise<number>;
}

const getProcessKey = ({ pid, started }: RunningProcess): string => `${pid}@${started}`;

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended since it was listed, or it now runs as another user.
  }
}

export function trackProcessTree(list: ProcessLister, isMember: (candidate: RunningProcess) => boolean): ProcessTree {
  const trackedKeys = new Set<string>();

  async function find(): Promise<RunningProcess[]> {
    const table = await list();
    const ancestors = listOwnAncestors(table);
    const others = table.filter((entry) => !ancestors.includes(entry));
    const members = new Set(others.filter((entry) => trackedKeys.has(getProcessKey(entry)) || isMember(entry)));
    for (const member of members) {
      trackedKeys.add(getProcessKey(member));
      for (const entry of others) if (entry.parent === member.pid || entry.group === member.pid) members.add(entry);
    }
    return [...members];
  }

  async function terminate(): Promise<number> {
    const startTime = performance.now();
    const signaledKeys = new Set<string>();
    for (let members = await find(); members.length > 0; members = await find()) {
      const elapsedMs = performance.now() - startTime;
      for (const member of members) {
        if (elapsedMs > GRACE_MS) sendSignal(member.pid, 'SIGKILL');
        else if (!signaledKeys.has(getProcessKey(member))) sendSignal(member.pid, 'SIGTERM');
        signaledKeys.add(getProcessKey(member));
      }
      if (elapsedMs > TERMINATION_TIMEOUT_MS) break;
      await sleep(Math.min(elapsedMs, MAX_POLL_INTERVAL_MS));
    }
    return signaledKeys.size;
  }

  return { find, terminate };
}

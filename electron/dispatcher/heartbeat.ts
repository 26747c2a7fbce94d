import { lstat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Repository } from '#electron/platform/git/repository.ts';
import { splitFields } from '#electron/platform/git/run.ts';
import { runWorkspaceGit, type Workspace } from '#electron/workspaces/workspace.ts';

export const INACTIVITY_REMINDER =
  'You have shown no progress for a while. If a command hangs, stop it and continue another way. ' +
  'If you cannot continue, say exactly what stops you.';

/** A deleted file has no time of its own; its nearest remaining directory has. */
async function getChangeTime(path: string): Promise<number> {
  return (await lstat(path).catch(() => null))?.ctimeMs ?? getChangeTime(dirname(path));
}

async function hasFileChangedSince(
  { repository, workspace, base }: InactivityMonitorOptions,
  time: number,
): Promise<boolean> {
  const lists = await Promise.all([
    runWorkspaceGit(repository, workspace, ['diff-index', '--name-only', '-z', base, '--']),
    runWorkspaceGit(repository, workspace, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  for (const path of splitFields(lists.join('')))
    if ((await getChangeTime(join(workspace.path, path))) > time) return true;
  return false;
}

export interface InactivityMonitorOptions {
  repository: Repository;
  workspace: Workspace;
  base: string;
  intervalMs: number;
  /** When the agent last printed something, or the present while it waits for the user. */
  getLastOutputTime(): number;
  onInactivity(wasReminded: boolean): void;
}

/** Reports each interval in which an attempt printed nothing and changed no file. Returns the function that stops it. */
export function startHeartbeat(options: InactivityMonitorOptions): () => void {
  const { intervalMs: everyMs, getLastOutputTime: lastHeard, onInactivity: onSilence } = options;
  let lastCheckAt = Date.now();
  let wasReminded = false;
  let stopped = false;
  const checkActivity = async (): Promise<void> => {
    const since = lastCheckAt;
    lastCheckAt = Date.now();
    const isActive = lastHeard() > since || (await hasFileChangedSince(options, since).catch(() => false));
    if (stopped) return;
    timer.refresh();
    if (isActive || lastHeard() > since) return;
    onSilence(wasReminded);
    wasReminded = true;
  };
  const timer = setTimeout(() => void checkActivity(), everyMs);
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

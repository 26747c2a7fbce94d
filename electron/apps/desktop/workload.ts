import { pluralize } from '#shared/util/text.ts';

/** Counts over all repositories. */
export interface Workload {
  runningPlans: number;
  waitingTasks: number;
}

export const IDLE: Workload = { runningPlans: 0, waitingTasks: 0 };

function formatRunningPlans(count: number): string {
  return `${pluralize(count, 'plan is', 'plans are')} running`;
}

export function describeWorkload({ runningPlans, waitingTasks }: Workload): string {
  const parts = [
    runningPlans > 0 && formatRunningPlans(runningPlans),
    waitingTasks > 0 && `${pluralize(waitingTasks, 'task needs', 'tasks need')} you`,
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing is running';
}

/** macOS apps stay in the Dock without a window. */
export function shouldRunWithoutWindow({ runningPlans }: Workload, platform: NodeJS.Platform): boolean {
  return runningPlans > 0 || platform === 'darwin';
}

/** Without a Dock, only the tray can reopen a closed window, so it remains after the plans finish. */
export function shouldShowTray({ runningPlans }: Workload, hasWindow: boolean, platform: NodeJS.Platform): boolean {
  return runningPlans > 0 || (!hasWindow && platform !== 'darwin');
}

export function getQuitConfirmation({ runningPlans }: Workload): { message: string; detail: string } | null {
  if (runningPlans === 0) return null;
  return {
    message: `${formatRunningPlans(runningPlans)}. Quit Jefe?`,
    detail:
      'Quitting stops the agents and gates that this app started. Their changes are retained, and you can resume later. ' +
      'To let them continue, close the window instead.',
  };
}

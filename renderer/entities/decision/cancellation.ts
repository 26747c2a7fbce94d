import { toast } from 'sonner';
import { api } from '#renderer/lib/api/client.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

const UNDO_TOAST_MS = 12_000;

function showUndoToast(message: string, undo: () => unknown): void {
  toast(message, { duration: UNDO_TOAST_MS, action: { label: 'Undo', onClick: undo } });
}

export function restoreTask({ repo, task }: TaskProps): Promise<boolean> {
  return runAction(() => notifyIfPaused(repo, api.tasks.restore({ repo, key: task.key })));
}

export function restorePlan(repo: string, planId: string): Promise<boolean> {
  return runAction(() => api.plans.restore({ repo, planId }));
}

export async function cancelTask({ repo, task }: TaskProps): Promise<void> {
  await api.tasks.cancel({ repo, key: task.key });
  showUndoToast(`Cancelled ${task.id}`, () => restoreTask({ repo, task }));
}

export async function dropDuplicate({ repo, task }: TaskProps): Promise<void> {
  await api.tasks.resolveDuplicate({ repo, key: task.key, choice: 'drop' });
  showUndoToast(`Dropped ${task.id}`, () => restoreTask({ repo, task }));
}

export async function cancelPlan(repo: string, planId: string): Promise<void> {
  await api.plans.cancel({ repo, planId });
  showUndoToast(`Cancelled the plan ${planId}`, () => restorePlan(repo, planId));
}

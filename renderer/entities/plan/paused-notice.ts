import { toast } from 'sonner';
import type { Task } from '#shared/domain/task.ts';
import { api } from '#renderer/lib/api/client.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { getProjection } from '#renderer/lib/store/store.ts';

/** Awaits a decision that returns a task to its agent, and says so if the agent cannot start in a paused plan. */
export async function notifyIfPaused(repo: string, decision: Promise<Task>): Promise<void> {
  const { id, planId, status } = await decision;
  const plan = getProjection(repo).plans.get(planId);
  if (status !== 'pending' || !plan?.paused) return;
  const onClick = (): void => void runAction(() => api.plans.resume({ repo, planId, policy: plan.policy }));
  toast.info(`${id} starts when you resume its plan, which is paused.`, {
    duration: 12_000,
    action: { label: 'Resume the plan', onClick },
  });
}

import { CircleCheck, CircleDot, CircleMinus, CirclePause, Eye, OctagonAlert, Unplug } from 'lucide-react';
import type { PlanStatus } from '#shared/domain/plan-status.ts';
import { isDelivered, type Task } from '#shared/domain/task.ts';
import type { Appearance } from '#renderer/ui/badges.tsx';

const PLAN_APPEARANCE = {
  running: { word: 'Running', icon: CircleDot, tone: 'info' },
  waiting: { word: 'Waits for you', icon: Eye, tone: 'warning' },
  paused: { word: 'Paused', icon: CirclePause, tone: 'neutral' },
  interrupted: { word: 'Interrupted', icon: Unplug, tone: 'warning' },
  halted: { word: 'Halted', icon: OctagonAlert, tone: 'danger' },
  finished: { word: 'Finished', icon: CircleCheck, tone: 'success' },
} satisfies Record<PlanStatus, Appearance>;

/** A finished plan is green only if every task was delivered. `tasks` is empty for an old plan that is not loaded. */
export function getPlanAppearance(status: PlanStatus, tasks: readonly Task[]): Appearance {
  if (status !== 'finished') return PLAN_APPEARANCE[status];
  if (tasks.length === 0) return { ...PLAN_APPEARANCE.finished, tone: 'neutral' };
  const deliveredCount = tasks.filter(isDelivered).length;
  if (deliveredCount === tasks.length) return PLAN_APPEARANCE.finished;
  return { word: `Ended: ${deliveredCount} of ${tasks.length} delivered`, icon: CircleMinus, tone: 'neutral' };
}

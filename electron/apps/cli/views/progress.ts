import prettyMs from 'pretty-ms';
import type { Activity, Live } from '#shared/domain/live.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { styleBold, styleDim, type Line, type Span } from '../terminal/output.ts';
import { sanitizeLine } from '../terminal/safe-text.ts';
import { formatTable } from '../terminal/table.ts';
import { isRunning, formatPlanHeading, formatTaskStatus } from './tasks.ts';

export interface Progress {
  plan: Plan;
  tasks: Task[];
  activity: ReadonlyMap<TaskKey, Activity | null>;
  live: Live | undefined;
}

function describeActivity(task: Task, { activity, live }: Progress): string {
  const action = task.status === 'in_progress' && !task.request && activity.get(task.key)?.action;
  const gate = live?.runs.find(({ keys, purpose }) => purpose !== 'speculative' && keys.includes(task.key))?.gate;
  return action || (gate && !isTerminalStatus(task.status) ? `Running ${gate}` : getFirstLine(task.reason));
}

/**
 * Selects up to `rows` tasks, in plan order. Running tasks have priority, then blocked tasks, then other open tasks.
 */
function selectVisibleTasks(tasks: readonly Task[], rows: number): Task[] {
  const rank = (task: Task): number =>
    isRunning(task) ? 0 : task.status === 'blocked' ? 1 : isTerminalStatus(task.status) ? 3 : 2;
  const shown = new Set(tasks.toSorted((a, b) => rank(a) - rank(b)).slice(0, Math.max(0, rows)));
  return tasks.filter((task) => shown.has(task));
}

export function formatProgress(progress: Progress, height: number, now: number): Line[] {
  const { plan, tasks } = progress;
  const shown = selectVisibleTasks(tasks, tasks.length < height ? tasks.length : height - 2);
  const rows = shown.map((task): Span[] => {
    const elapsed = isRunning(task)
      ? prettyMs(Math.max(0, now - task.since), { colonNotation: true, secondsDecimalDigits: 0 })
      : '';
    return [
      formatTaskStatus(task),
      styleBold(task.id),
      styleDim(task.role),
      styleDim(elapsed),
      describeActivity(task, progress),
    ];
  });
  const hidden = tasks.length - shown.length;
  return [
    formatPlanHeading(plan, tasks),
    ...formatTable(rows, '  '),
    ...(hidden > 0 ? [styleDim(`  and ${hidden} more`)] : []),
  ];
}

/** Returns one line for each failed attempt, because a retry overwrites `task.reason` immediately. */
export function formatAttemptFailures({ id, attempts }: Task): string[] {
  return attempts.flatMap(({ number, outcome, gates, failure }) => {
    const gate = gates.find(({ status }) => status === 'failed');
    const cause = failure ?? (gate && `${gate.name} failed: ${gate.summary}`);
    const isFailure = outcome === 'weak' || outcome === 'failed';
    return isFailure && cause ? sanitizeLine(`${id}: attempt ${number}: ${getFirstLine(cause)}`) : [];
  });
}

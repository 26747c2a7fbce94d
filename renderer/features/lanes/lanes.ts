import { isTerminalStatus, type DisplayStatus, type TaskStatus } from '#shared/domain/task-status.ts';
import { getDisplayStatus, type Task } from '#shared/domain/task.ts';

export interface Lane {
  role: string;
  /** Those that are shown. */
  tasks: Task[];
  endedCount: number;
  total: number;
}

/** What is live comes first in its lane. States that a task passes through quickly share a rank, so cards do not move. */
const RANK: Record<TaskStatus, number> = {
  blocked: 0,
  in_progress: 1,
  verifying: 1,
  verified: 2,
  approved: 2,
  pending: 3,
  merged: 4,
  done: 4,
  rejected: 5,
  cancelled: 5,
};

/**
 * One lane a role, in the order that the plan first uses them. A finished lane goes last, so that it does not keep a
 * live one off a narrow screen.
 */
export function buildLanes(tasks: readonly Task[], only: DisplayStatus | null = null): Lane[] {
  const lanes = [...new Set(tasks.map(({ role }) => role))].map((role) => {
    const all = tasks.filter((task) => task.role === role);
    return {
      role,
      tasks: all
        .filter((task) => !only || getDisplayStatus(task) === only)
        .sort((a, b) => RANK[a.status] - RANK[b.status]),
      endedCount: all.filter(({ status }) => isTerminalStatus(status)).length,
      total: all.length,
    };
  });
  const getFinishedRank = ({ endedCount, total }: Lane): number => Number(endedCount === total);
  return lanes.filter((lane) => lane.tasks.length > 0).sort((a, b) => getFinishedRank(a) - getFinishedRank(b));
}

import { getLastAttempt, type Task } from '#shared/domain/task.ts';

/** Counts `attempts`, excluding earlier ones that were interrupted, as by a rate limit or a restart. */
function countUsedAttempts({ attempts }: Task): number {
  const interrupted = attempts.slice(0, -1).filter(({ outcome, result }) => outcome === 'excused' && !result);
  return attempts.length - interrupted.length;
}

/** Returns the documented `--json` output for `tasks`. */
export function serializeTaskSummaries(tasks: readonly Task[]): { tasks: object[] } {
  return {
    tasks: tasks.map((task) => ({
      planId: task.planId,
      id: task.id,
      role: task.role,
      status: task.status,
      attempts: countUsedAttempts(task),
      reason: task.reason,
      gates: (getLastAttempt(task)?.gates ?? []).map(({ name, status }) => ({ name, status })),
    })),
  };
}

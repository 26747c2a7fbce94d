export const TASK_STATUSES = [
  'pending',
  'in_progress',
  'verifying',
  'verified',
  'approved',
  'blocked',
  'merged',
  'done',
  'rejected',
  'cancelled',
] as const;

export type TaskStatus = (typeof TASK_STATUSES)[number];

/** What text and screens show. An undone task is stored as `merged`, since its commit stays in the history. */
export const DISPLAY_STATUSES = [...TASK_STATUSES, 'undone'] as const;

export type DisplayStatus = (typeof DISPLAY_STATUSES)[number];

const TRANSITIONS: Record<TaskStatus, readonly TaskStatus[]> = {
  pending: ['in_progress', 'verifying'],
  in_progress: ['verifying', 'pending'],
  verifying: ['verified', 'done', 'pending', 'rejected'],
  verified: ['approved', 'rejected', 'pending', 'verifying'],
  approved: ['pending', 'verified', 'verifying'],
  blocked: ['pending', 'verifying', 'rejected'],
  merged: [],
  done: [],
  rejected: [],
  cancelled: [],
};

/** Open to every task that has not ended: a cancellation, a discarded dependency, a merge by the queue or by the user. */
const TRANSITIONS_FROM_ANY: readonly TaskStatus[] = ['cancelled', 'blocked', 'merged'];

export function isTerminalStatus(status: TaskStatus): boolean {
  return TRANSITIONS[status].length === 0;
}

export function canTransition(from: TaskStatus, to: TaskStatus): boolean {
  return !isTerminalStatus(from) && (TRANSITIONS[from].includes(to) || TRANSITIONS_FROM_ANY.includes(to));
}

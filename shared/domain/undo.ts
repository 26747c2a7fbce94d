import { createTaskEvent } from './event-factories.ts';
import type { NewEvent } from './events.ts';
import type { Tasks } from './task-graph.ts';
import { findCandidate, type Task } from './task.ts';

/** Returns the events that bring each task's `undoneBy` up to date. A revert that was itself undone undoes nothing. */
export function createUndoneEvents(tasks: Tasks, { updatesReason = true } = {}): NewEvent[] {
  const revertsByCommit = new Map<string, Task>();
  const events: NewEvent[] = [];
  // A revert is always registered after the task that it reverts.
  for (const task of [...tasks.values()].reverse()) {
    if (task.status !== 'merged') continue;
    const revert = revertsByCommit.get(task.mergedCommit ?? findCandidate(task)?.head ?? '');
    if (task.reverts && !revert) revertsByCommit.set(task.reverts, task);
    const undoneBy = revert?.key ?? null;
    if (undoneBy === (task.undoneBy ?? null)) continue;
    const reason = revert
      ? `It was merged, and then reverted by the task "${revert.id}".`
      : 'It is merged again: its revert was undone.';
    events.push(
      createTaskEvent(task, 'decision.undone', reason, { change: { undoneBy, ...(updatesReason && { reason }) } }),
    );
  }
  return events;
}

import type { ReviewComment } from '#shared/api/tasks.ts';
import { createApprovalEvent, createTaskEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent, TaskChange } from '#shared/domain/events.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { findCandidate, getCandidate, getManualApprovalReason, type Task, type TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatBullets, formatSentence, getFirstLine, joinSections, pluralize } from '#shared/util/text.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { Engine } from '../engine.ts';
import { endPolicyApproval } from './plan-activation.ts';
import { assertActionAvailable, runTaskCommand } from './task-command.ts';

function createApprovalEvents(task: Task, hash: string, byName: boolean): NewEvent[] {
  if (task.status === 'merged' || task.status === 'done') return [];
  assertActionAvailable(task, 'approve');
  if (getCandidate(task).hash !== hash) {
    throw new UserError(
      `Cannot approve task "${task.id}": it has changed since you viewed it. Review it again, then approve.`,
      { code: 'candidate_changed' },
    );
  }
  const manualReason = getManualApprovalReason(task);
  const change = { approval: { by: 'person', byName, hash, at: Date.now() } } as const;
  if (task.status === 'verifying')
    return [createTaskEvent(task, 'decision.approved', 'You approved it, provided that its gates pass.', { change })];
  if (task.status === 'approved') {
    return byName && !task.approval?.byName
      ? [createTaskEvent(task, 'decision.approved', 'You approved it by name.', { change })]
      : [];
  }
  if (manualReason && !byName)
    throw new UserError(`${task.id} must be approved by name: ${formatSentence(manualReason)}`, {
      code: 'explicit_approval_required',
    });
  return [
    createApprovalEvent(
      task,
      { by: 'person', byName },
      manualReason ? `You approved it by name, although ${formatSentence(manualReason)}` : 'You approved it.',
    ),
  ];
}

/** Approves all of the tasks or none. */
export function approveTasks(
  engine: Engine,
  choices: readonly { key: TaskKey; hash: string }[],
  byName: boolean,
): Task[] {
  const hashes = new Map(choices.map(({ key, hash }) => [key, hash]));
  engine.registry.appendEvents(
    ...[...hashes].flatMap(([key, hash]) => createApprovalEvents(engine.registry.getTask(key), hash, byName)),
  );
  engine.loop.startProcessing();
  return [...hashes.keys()].map((key) => engine.registry.getTask(key));
}

/** Resolves when each task is merged, has been dequeued, or waits for the user. */
export async function waitUntilMerged(engine: Engine, keys: readonly TaskKey[], signal?: AbortSignal): Promise<Task[]> {
  const tasks = (): Task[] => keys.map((key) => engine.registry.getTask(key));
  const isPending = ({ key, approval }: Task): boolean => approval !== null && engine.loop.isProgressing(key);
  tasks();
  engine.loop.startProcessing();
  engine.mergeQueue.retryBlockedMerges();
  await engine.loop.waitUntil(() => !tasks().some(isPending), signal);
  return tasks();
}

function createWithdrawalEvent(task: Task): NewEvent {
  const details = [
    'decision.approval_withdrawn',
    'You withdrew its approval.',
    { change: { approval: null } },
  ] as const;
  return task.status === 'verifying'
    ? createTaskEvent(task, ...details)
    : createTransitionEvent(task, 'verified', ...details);
}

export function withdrawApproval(engine: Engine, task: Task): void {
  endPolicyApproval(engine, task.planId, `you withdrew the approval of ${task.id}`);
  engine.registry.appendEvents(createWithdrawalEvent(task));
}

export function withdrawTask(engine: Engine, key: TaskKey): Promise<Task> {
  return runTaskCommand(engine, key, {
    action: 'withdraw',
    apply: (task) => withdrawApproval(engine, task),
  });
}

export async function rejectTask(engine: Engine, key: TaskKey, why = ''): Promise<Task> {
  const reason = why.trim() ? `You rejected it: ${formatSentence(await maskSecrets(why))}` : 'You rejected it.';
  return runTaskCommand(engine, key, {
    action: 'reject',
    apply: (task) =>
      engine.registry.appendEvents(
        ...(task.status === 'approved' ? [createWithdrawalEvent(task)] : []),
        createTransitionEvent(task, 'rejected', 'decision.rejected', reason, { change: { approval: null } }),
      ),
  });
}

function getSeenChange(task: Task): TaskChange {
  const candidate = findCandidate(task);
  return candidate ? { seen: { base: candidate.base, head: candidate.head, hash: candidate.hash } } : {};
}

export async function reviseTask(engine: Engine, key: TaskKey, comments: readonly ReviewComment[]): Promise<Task> {
  const commentLines = comments.map(({ text, path, line }) =>
    path ? `${path}${line ? `:${line}` : ''}: ${text}` : text,
  );
  const text = await maskSecrets(formatBullets(commentLines));
  return runTaskCommand(engine, key, {
    action: 'revise',
    activatesPlan: true,
    apply(task) {
      endPolicyApproval(engine, task.planId, `you revised ${task.id}`);
      const feedback = { kind: 'comments', text: joinSections(text, task.feedback?.text) } as const;
      const change = {
        ...getSeenChange(task),
        feedback,
        approval: null,
        retryStartIndex: task.attempts.length,
        revisedAt: engine.registry.state.seq + 1,
      };
      const reason = `You sent it back with ${pluralize(comments.length, 'comment')}: ${formatSentence(getFirstLine(text.slice(2)))}`;
      engine.registry.appendEvents(createTransitionEvent(task, 'pending', 'decision.revised', reason, { change }));
    },
  });
}

export function markTaskViewed(engine: Engine, key: TaskKey, done: boolean): Task {
  const task = engine.registry.getTask(key);
  const change = getSeenChange(task);
  if (!done) engine.speculativeRunner.prioritizeTask(key);
  else if (change.seen && change.seen.hash !== task.seen?.hash && !isTerminalStatus(task.status)) {
    engine.registry.appendEvents(createTaskEvent(task, 'decision.viewed', 'You viewed its change.', { change }));
  }
  return engine.registry.getTask(key);
}

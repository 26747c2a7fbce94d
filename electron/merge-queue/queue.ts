import { createBlockEvent, createReasonEvents } from '#shared/domain/event-factories.ts';
import { formatTaskName } from '#shared/domain/scheduler.ts';
import { isValidBase, listOpenParents } from '#shared/domain/task-graph.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { isStillApproved, processMergeBatch } from './batch.ts';
import type { MergeQueueContext } from './context.ts';
import { groupTasks, hashCandidateIds } from './grouping.ts';
import type { MergeBlocker } from './merge-blockers.ts';
import { recoverMerge } from './merge.ts';

const JOB = 'queue';
const POLL_INTERVAL_MS = 5_000;

interface BlockedMerge {
  blocker: MergeBlocker;
  /** Something has changed since the last try. */
  needsRetry: boolean;
  stopWatching(): void;
}

/** Merges approved tasks, in dependency order and then plan order. */
export class MergeQueue {
  readonly #context: MergeQueueContext;
  /** By the hash of the blocked candidates' ids. */
  readonly #blockedMerges = new Map<string, BlockedMerge>();
  #batch: readonly Task[] = [];
  #retryRequestCount = 0;
  /** The approved tasks that the queue is processing or will process without the user. */
  progressingKeys = new Set<TaskKey>();

  constructor(context: MergeQueueContext) {
    this.#context = context;
  }

  get order(): Task[] {
    return this.#context.registry.listOpenTasks().filter(({ status }) => status === 'approved');
  }

  get isWorking(): boolean {
    return this.#context.jobs.has(JOB);
  }

  /** Tries each blocked merge again, since its blocker may be gone. */
  retryBlockedMerges(): void {
    this.#retryRequestCount++;
    for (const blockedMerge of this.#blockedMerges.values()) blockedMerge.needsRetry = true;
    this.#context.loop.schedule();
  }

  close(): void {
    for (const id of this.#blockedMerges.keys()) this.#clearBlocker(id);
  }

  /** Starts the next batch, if one is due. */
  reconcile(): void {
    const context = this.#context;
    const { jobs, registry } = context;
    const { merge } = registry.state;
    const ready = this.#selectReadyTasks();
    const groups = new Map(groupTasks(registry, ready).map((group) => [hashCandidateIds(group), group]));
    for (const id of this.#blockedMerges.keys()) if (!groups.has(id) && !this.isWorking) this.#clearBlocker(id);
    const due = [...groups].filter(([id]) => this.#blockedMerges.get(id)?.needsRetry ?? true);
    const waiting = [...groups].flatMap(([id, group]) => (due.some(([each]) => each === id) ? [] : group));
    const active = due.length > 0 || this.isWorking || merge ? ready.filter((task) => !waiting.includes(task)) : [];
    this.progressingKeys = new Set([...active, ...(this.isWorking ? this.#batch : [])].map(({ key }) => key));

    if (this.isWorking) {
      if (!merge && !this.#batch.every((task) => isStillApproved(context, task))) jobs.stop(JOB);
    } else if (merge) {
      this.#batch = [];
      jobs.start(JOB, () => recoverMerge(context, merge), context.loop.fail);
    } else if (due[0]) {
      const [id, tasks] = due[0];
      this.#batch = tasks;
      jobs.start(
        JOB,
        (signal) => this.#processBatch(id, tasks, signal),
        (error) => this.#blockTasks(tasks, error),
      );
    }
  }

  /** Returns the approved tasks whose parents are all approved too, and gives the others a wait reason. */
  #selectReadyTasks(): Task[] {
    const { registry } = this.#context;
    const { tasks } = registry.state;
    const ready = new Set<Task>();
    for (const task of this.order) {
      const parent = listOpenParents(tasks, task).find((each) => !ready.has(each));
      if (parent) {
        const advice =
          parent.status === 'verified' ? 'Approve or reject that task.' : 'It is merged with or after that task.';
        registry.appendEvents(
          ...createReasonEvents(
            task,
            'wait.waiting',
            `Waits for ${formatTaskName(task, parent)}, which it is built on. ${advice}`,
            { code: 'parent_approval', keys: [parent.key] },
          ),
        );
      } else if (isValidBase(tasks, task)) ready.add(task);
    }
    return [...ready];
  }

  async #processBatch(id: string, tasks: readonly Task[], signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const retryRequestCount = this.#retryRequestCount;
    const blockedMerge = this.#blockedMerges.get(id);
    if (blockedMerge) blockedMerge.needsRetry = false;
    if (await blockedMerge?.blocker.isStillPresent()) return;
    const blocker = await processMergeBatch(context, tasks, signal).finally(() => this.#clearBlocker(id));
    const approvedTasks = tasks
      .filter((task) => isStillApproved(context, task))
      .map(({ key }) => context.registry.getTask(key));
    if (!blocker || approvedTasks.length === 0 || signal.aborted) return;
    const closeWatchers = context.targets.watchDirectories(blocker.directories);
    const timer = blocker.needsPolling
      ? setInterval(() => this.retryBlockedMerges(), POLL_INTERVAL_MS).unref()
      : undefined;
    const stopWatching = (): void => {
      closeWatchers();
      clearInterval(timer);
    };
    this.#blockedMerges.set(hashCandidateIds(approvedTasks), {
      blocker,
      needsRetry: retryRequestCount !== this.#retryRequestCount,
      stopWatching,
    });
    context.registry.appendEvents(
      ...approvedTasks.flatMap((task) =>
        createReasonEvents(task, 'wait.waiting', blocker.reason, { code: 'merge_blocked' }),
      ),
    );
  }

  #clearBlocker(id: string): void {
    this.#blockedMerges.get(id)?.stopWatching();
    this.#blockedMerges.delete(id);
  }

  #blockTasks(tasks: readonly Task[], error: unknown): void {
    const context = this.#context;
    if (context.registry.state.merge) throw error;
    const reason = `It was not merged. ${getErrorMessage(error)} Fix that, then retry.`;
    const approvedTasks = tasks.filter((task) => isStillApproved(context, task));
    context.registry.appendEvents(...approvedTasks.map((task) => createBlockEvent(task, 'merge', reason)));
  }
}

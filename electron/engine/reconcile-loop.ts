import type { TaskKey } from '#shared/domain/task.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { dispatchTasks } from '#electron/dispatcher/dispatch.ts';
import { advancePlan } from '#electron/dispatcher/plan-progress.ts';
import { releaseWorkspaces } from '#electron/dispatcher/recovery.ts';
import type { Reconciler } from '#electron/platform/async/reconciler.ts';
import { wasEverTrusted } from '#electron/project/settings/trust.ts';
import type { Engine } from './engine.ts';

interface Waiter {
  condition(): boolean;
  settle(error?: unknown): void;
}

const createClosingError = (): Error =>
  new UserError('Jefe is closing. Start it again to continue.', { code: 'closing' });

/** Reconciles all open work whenever something has changed, and at no other time. */
export class ReconcileLoop implements Reconciler {
  readonly #getEngine: () => Engine;
  readonly #waiters = new Set<Waiter>();
  #nextPass: NodeJS.Immediate | undefined;
  #fatalError: string | null = null;
  #progressingKeys = new Set<TaskKey>();
  #isProcessing: boolean;
  #wasTrusted = false;
  #isClosed = false;

  constructor(getEngine: () => Engine, isProcessing: boolean) {
    this.#getEngine = getEngine;
    this.#isProcessing = isProcessing;
  }

  schedule(): void {
    if (!this.#isClosed) this.#nextPass ??= setImmediate(() => this.#reconcile());
  }

  isProgressing(key: TaskKey): boolean {
    return this.#progressingKeys.has(key);
  }

  waitUntil(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const onAbort = (): void => waiter.settle(signal?.reason);
      const waiter: Waiter = {
        condition,
        settle: (error) => {
          this.#waiters.delete(waiter);
          signal?.removeEventListener('abort', onAbort);
          if (error) reject(error);
          else resolve();
        },
      };
      if (this.#isClosed) return reject(createClosingError());
      if (signal?.aborted) return onAbort();
      signal?.addEventListener('abort', onAbort);
      this.#waiters.add(waiter);
      this.schedule();
    });
  }

  /** Resolves when no plan is busy, or on a fatal error, which is reported to those who wait for the work itself. */
  waitUntilIdle(): Promise<void> {
    return this.waitUntil(() => this.#getEngine().updates.live.busyPlanIds.length === 0).catch(() => undefined);
  }

  readonly fail = (error: unknown): void => {
    const { activePlanIds, jobs } = this.#getEngine();
    this.#fatalError ??= getErrorMessage(error);
    activePlanIds.clear();
    void jobs.stopAll();
    this.schedule();
  };

  /** Lets stored work continue: gates, merges and recovery, though no agent. It also clears a fatal error. */
  startProcessing(): void {
    this.#isProcessing = true;
    this.#fatalError = null;
    this.schedule();
  }

  close(): void {
    this.#isClosed = true;
    clearImmediate(this.#nextPass);
    for (const waiter of this.#waiters) waiter.settle(createClosingError());
  }

  /** Starts what is due, and returns the ids of the plans that are busy. */
  #startDueWork(engine: Engine): string[] {
    const { registry, targets, mergeQueue, speculativeRunner } = engine;
    targets.reconcile();
    mergeQueue.reconcile();
    this.#progressingKeys = new Set([...dispatchTasks(engine), ...mergeQueue.progressingKeys]);
    releaseWorkspaces(engine);
    const busyPlans = registry.listOpenPlans().filter((plan) => advancePlan(engine, plan));
    speculativeRunner.reconcile();
    const speculativeIds = engine.mode === 'server' ? [] : speculativeRunner.tasks.map(({ planId }) => planId);
    return [...new Set([...busyPlans.map(({ id }) => id), ...speculativeIds])];
  }

  #reconcile(): void {
    const engine = this.#getEngine();
    const { repository, registry, updates, mergeQueue, verifier, activePlanIds, agents } = engine;
    const { seq } = registry.state;
    this.#nextPass = undefined;
    this.#progressingKeys = new Set();
    let busyPlanIds: string[] = [];
    try {
      // Stored work comes with the directory, so none of it runs in a repository that the user has never trusted.
      const mayRun = !this.#fatalError && this.#isProcessing && (this.#wasTrusted ||= wasEverTrusted(repository));
      if (mayRun) busyPlanIds = this.#startDueWork(engine);
    } catch (error) {
      this.fail(error);
    }
    // The events of this pass have scheduled another, and no client may see the state in between.
    if (registry.state.seq !== seq) return;
    updates.setLive({
      queue: mergeQueue.order.map(({ key }) => key),
      runs: verifier.runner.runs,
      activePlanIds: [...activePlanIds],
      busyPlanIds,
      pausedAgents: agents.pauses.list(),
      fatalError: this.#fatalError,
    });
    for (const waiter of this.#waiters) {
      if (this.#fatalError) waiter.settle(new UserError(this.#fatalError));
      else if (waiter.condition()) waiter.settle();
    }
  }
}

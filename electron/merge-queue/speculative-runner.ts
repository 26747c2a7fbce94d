import { LRUCache } from 'lru-cache';
import { createLogEvent } from '#shared/domain/event-factories.ts';
import { getGateConfigKey } from '#shared/domain/gate-steps.ts';
import { isValidBase, listWithParents } from '#shared/domain/task-graph.ts';
import { getCandidate, type Task, type TaskKey } from '#shared/domain/task.ts';
import { formatList } from '#shared/util/text.ts';
import { combineCandidates } from '#electron/gates/combination.ts';
import type { MergeQueueContext } from './context.ts';
import { groupTasks, hashCandidateIds, listMergeSteps } from './grouping.ts';
import type { MergeQueue } from './queue.ts';

export interface SpeculationContext extends Omit<MergeQueueContext, 'pool' | 'launcher'> {
  mergeQueue: Pick<MergeQueue, 'isWorking'>;
  activePlanIds: ReadonlySet<string>;
  isServer: boolean;
}

const JOB = 'speculative';

/** Tests the combinations that the user is likely to approve, so that an approval merges at once. */
export class SpeculativeRunner {
  readonly #context: SpeculationContext;
  readonly #testedIds = new LRUCache<string, true>({ max: 200 });
  #viewedKey: TaskKey | null = null;
  #running: { id: string; tasks: readonly Task[] } | null = null;

  constructor(context: SpeculationContext) {
    this.#context = context;
  }

  /** The tasks that are being tested now. */
  get tasks(): readonly Task[] {
    return (this.#context.jobs.has(JOB) && this.#running?.tasks) || [];
  }

  /** The user is reading this task's change. */
  prioritizeTask(key: TaskKey): void {
    this.#viewedKey = key;
    this.#context.loop.schedule();
  }

  /** Cancels the runs that are due, to free their workspaces. A new task or commit starts another. */
  async cancelRuns(): Promise<void> {
    const {
      jobs,
      verifier: { runner },
    } = this.#context;
    for (const tasks of this.#listLikelyBatches()) this.#testedIds.set(this.#getRunId(tasks), true);
    await jobs.replace(JOB, async () => undefined);
    // A fatal error, such as a full disk, has stopped every run.
    await this.#context.loop
      .waitUntil(() => runner.runs.every(({ purpose }) => purpose !== 'speculative'))
      .catch(() => undefined);
  }

  reconcile(): void {
    const {
      jobs,
      verifier: { runner },
      mergeQueue,
    } = this.#context;
    // The queue may be about to join the run.
    if (mergeQueue.isWorking) return;
    const likelyBatches = new Map(this.#listLikelyBatches().map((tasks) => [this.#getRunId(tasks), tasks]));
    if (jobs.has(JOB)) return void (likelyBatches.has(this.#running?.id ?? '') || jobs.stop(JOB));
    const [id, tasks] = [...likelyBatches].find(([each]) => !this.#testedIds.has(each)) ?? [];
    const isVerifying =
      runner.runs.length > 0 || this.#context.registry.listOpenTasks().some(({ status }) => status === 'verifying');
    if (!id || !tasks || isVerifying) return;
    this.#running = { id, tasks };
    const markTested = (): void => void this.#testedIds.set(id, true);
    // A run that was preempted by a required one is tried again.
    const handleError = (error: unknown): void => void ((error as Error).name === 'AbortError' || markTested());
    jobs.start(JOB, (signal) => this.#testBatch(tasks, signal).then(markTested), handleError);
  }

  #getRunId(tasks: readonly Task[]): string {
    const plan = this.#context.registry.getPlan((tasks[0] as Task).planId);
    return [this.#context.registry.state.tips.get(plan.target), getGateConfigKey(plan), hashCandidateIds(tasks)].join();
  }

  /** Returns the likeliest first. A command runs speculative tests only at the end of its own plan, since it must then exit. */
  #listLikelyBatches(): Task[][] {
    const context = this.#context;
    const { tasks } = context.registry.state;
    const open = context.registry.listOpenTasks();
    if (!open.some(({ status }) => status === 'verified')) return [];
    const progressingPlanIds = new Set(
      open.filter(({ key }) => context.loop.isProgressing(key)).map(({ planId }) => planId),
    );
    const isEligible = ({ planId }: Task): boolean =>
      context.isServer && !context.registry.getPlan(planId).policy.approve
        ? true
        : !progressingPlanIds.has(planId) && (context.isServer || context.activePlanIds.has(planId));
    const eligibleTasks = open.filter((task) => isValidBase(tasks, task) && isEligible(task));
    const verified = eligibleTasks.filter(({ status }) => status === 'verified');
    const listSingleBatch = (task: Task | undefined): Task[][] =>
      task && context.isServer ? [listWithParents(tasks, [task])] : [];
    const likely = [
      ...listSingleBatch(verified.find(({ key }) => key === this.#viewedKey)),
      eligibleTasks,
      ...listSingleBatch(verified[0]),
    ];
    return likely.flatMap((each) => groupTasks(context.registry, each));
  }

  async #testBatch(tasks: readonly Task[], signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const plan = context.registry.getPlan((tasks[0] as Task).planId);
    const { id: planId, target, commands } = plan;
    const testTarget = await combineCandidates(
      context.repository,
      tasks.map(getCandidate),
      await context.targets.readTip(target),
    );
    if (testTarget.conflicts.length > 0) return;
    const steps = listMergeSteps(plan, tasks);
    const results = await context.verifier.runner.run({
      testTarget,
      commands,
      branch: target,
      steps,
      purpose: 'speculative',
      signal,
    });
    const failure = results.find(({ status }) => status !== 'passed');
    if (results.every(({ isCached }) => isCached)) return;
    const outcome = failure ? `${failure.name} did not pass. ${failure.summary}` : 'it passes.';
    const message = `Tested ${formatList(tasks.map(({ id }) => id))} on ${target} ahead of approval: ${outcome}`;
    context.registry.appendEvents(createLogEvent('merge.tested_speculatively', message, { planId }));
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { getGateConfigKey, type Step } from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { isValidBase, listWithParents } from '#shared/domain/task-graph.ts';
import { findCandidate, getCandidate, getLastAttempt, type Task } from '#shared/domain/task.ts';
import { evaluateBatch } from '#electron/gates/batch.ts';
import { bisectItems } from '#electron/gates/bisection.ts';
import { evaluateGates, findFailure } from '#electron/gates/evaluation.ts';
import { SharedOperation } from '#electron/platform/async/shared-operation.ts';
import { getTreeId } from '#electron/platform/git/refs.ts';
import type { VerificationContext } from './context.ts';

/** While tasks keep arriving this close together, a run waits for the next one, but never longer than the limit. */
const DEBOUNCE_MS = 600;
const MAX_DELAY_MS = 5_000;

interface Member {
  task: Task;
  signal: AbortSignal;
  resolve(results: GateResult[]): void;
  reject(error: unknown): void;
}

const isFlagged = (task: Task): boolean =>
  getLastAttempt(task)?.gates.some(({ status }) => status === 'flagged') ?? false;

/** Lets tasks that wait for the same commands share one run, and splits them only when it fails. */
export class SharedRuns {
  readonly #context: VerificationContext;
  readonly #waiting = new Map<string, Member[]>();
  /** The tasks that have got as far as their commands. */
  readonly #readyKeys = new Set<string>();

  constructor(context: VerificationContext) {
    this.#context = context;
  }

  async evaluate(task: Task, steps: readonly Step[], signal: AbortSignal): Promise<GateResult[]> {
    if (steps.length === 0) return [];
    this.#readyKeys.add(task.key);
    try {
      if (task.readOnly || !this.#mayShare(task)) return await this.#evaluateAlone(task, steps, signal);
      const id = JSON.stringify([getGateConfigKey(this.#context.registry.getPlan(task.planId)), steps]);
      return await new Promise((resolve, reject) => {
        const members = this.#waiting.get(id) ?? [];
        members.push({ task, signal, resolve, reject });
        const leave = (): void => void (this.#waiting.get(id) === members && reject(signal.reason));
        signal.addEventListener('abort', leave, { once: true });
        if (members.length > 1) return;
        this.#waiting.set(id, members);
        void this.#collectAndRun(id, members, steps);
      });
    } finally {
      this.#readyKeys.delete(task.key);
    }
  }

  /** A flagged change could make another task's tests pass, so it shares no run. */
  #mayShare(task: Task): boolean {
    const { tasks } = this.#context.registry.state;
    const parents = listWithParents(tasks, [task]).filter(({ key }) => key !== task.key);
    return !isFlagged(task) && parents.every((each) => isValidBase(tasks, each) && !isFlagged(each));
  }

  #expectsMoreTasks({ planId }: Task): boolean {
    const { jobs } = this.#context;
    const isExpected = (task: Task): boolean => !task.readOnly && jobs.has(task.key) && !this.#readyKeys.has(task.key);
    return this.#context.registry.listOpenTasks().some((task) => task.planId === planId && isExpected(task));
  }

  async #collectAndRun(id: string, members: Member[], steps: readonly Step[]): Promise<void> {
    const { task } = members[0] as Member;
    const start = Date.now();
    for (let count = 0, last = start; ; await sleep(10)) {
      // More tasks join while another run has the slot.
      (await this.#context.verifier.runner.acquireSlot())();
      if (members.length > count) [count, last] = [members.length, Date.now()];
      const hasWaited = Date.now() - last > DEBOUNCE_MS || Date.now() - start > MAX_DELAY_MS;
      if (hasWaited || !this.#expectsMoreTasks(task)) break;
    }
    this.#waiting.delete(id);
    members.sort((a, b) => a.task.order - b.task.order);
    // With the additional tasks, a failure may be theirs.
    const additionalTasks = this.#listAdditionalTasks(task, steps).filter(
      ({ key }) => !members.some((member) => member.task.key === key),
    );
    if (additionalTasks.length > 0 && (await this.#resolveMembers(members, steps, additionalTasks))) return;
    await bisectItems(members, {
      test: async (group) => ((await this.#resolveMembers(group, steps, [])) ? null : { failure: group }),
    });
  }

  /**
   * When no more tasks are expected, the run includes the plan's other candidates. The tree is then the one that
   * the queue will test, and merging needs no run of its own.
   */
  #listAdditionalTasks(task: Task, steps: readonly Step[]): Task[] {
    const { tasks } = this.#context.registry.state;
    const { commands } = this.#context.registry.getPlan(task.planId);
    if (commands.testQuick || steps.some(({ gate }) => gate === 'verify')) return [];
    const others = this.#context.registry
      .listOpenTasks()
      .filter((each) => each.planId === task.planId && !each.readOnly);
    const isReady = (each: Task): boolean => isValidBase(tasks, each) || this.#readyKeys.has(each.key);
    if (others.some((each) => !isReady(each) && each.status !== 'blocked')) return [];
    return others.filter((each) => isReady(each) && findCandidate(each) && this.#mayShare(each));
  }

  /** Runs `steps` on `group` and `additionalTasks` together. Returns false if that gives its members no result yet. */
  async #resolveMembers(
    group: readonly Member[],
    steps: readonly Step[],
    additionalTasks: readonly Task[],
  ): Promise<boolean> {
    for (const { signal, reject } of group) if (signal.aborted) reject(signal.reason);
    const members = group.filter(({ signal }) => !signal.aborted);
    const tasks = [...additionalTasks, ...members.map(({ task }) => task)];
    const resolveAlone = async (): Promise<true> => {
      await Promise.all(
        members.map(({ task, signal, resolve, reject }) =>
          this.#evaluateAlone(task, steps, signal).then(resolve, reject),
        ),
      );
      return true;
    };
    if (members.length === 0 || tasks.length === 1) return resolveAlone();

    const { tasks: allTasks, seq: sharedAt } = this.#context.registry.state;
    const stack = listWithParents(allTasks, tasks);
    const operation = new SharedOperation((signal) => this.#evaluateTogether(stack, steps, signal));
    for (const { signal, reject } of members) operation.join(signal).catch(reject);
    const results = await operation.result.catch(() => undefined);
    if (results === undefined) return true;
    const failure = results && findFailure(results);
    // Every half would fail as well, but one of the tasks may fix the target.
    if (failure?.blame) return resolveAlone();
    if (!results || failure) return false;
    for (const { task, resolve } of members) {
      const ownKeys = new Set(listWithParents(allTasks, [task]).map(({ key }) => key));
      const sharedWith = stack.map(({ key }) => key).filter((key) => !ownKeys.has(key));
      resolve(results.map((result) => ({ ...result, sharedWith, sharedAt })));
    }
    return true;
  }

  /** Returns null when the candidates cannot be combined. */
  async #evaluateTogether(
    stack: readonly Task[],
    steps: readonly Step[],
    signal: AbortSignal,
  ): Promise<GateResult[] | null> {
    const { registry, targets, verifier } = this.#context;
    const config = registry.getPlan((stack.at(-1) as Task).planId);
    const tip = await targets.resolveTip(config.target);
    if (!stack.every(findCandidate)) return null;
    const batch = await evaluateBatch(verifier, {
      config,
      candidates: stack.map(getCandidate),
      tip,
      steps,
      purpose: 'task',
      signal,
    });
    return batch.conflicts.length > 0 ? null : batch.results;
  }

  async #evaluateAlone(task: Task, steps: readonly Step[], signal: AbortSignal): Promise<GateResult[]> {
    const context = this.#context;
    const { tip, head } = getCandidate(task);
    // Compared with the tip, as in the queue, which may use this cached pass: a script can pick its tests by JEFE_BASE.
    const stack = listWithParents(context.registry.state.tasks, [task]);
    const paths = [...new Set(stack.flatMap((each) => findCandidate(each)?.paths ?? []))];
    const testTarget = {
      tree: await getTreeId(context.repository.root, head),
      base: tip,
      commit: head,
      paths,
      keys: [task.key],
    };
    return evaluateGates(context.verifier, {
      config: context.registry.getPlan(task.planId),
      tip,
      testTarget,
      steps,
      purpose: 'task',
      signal,
    });
  }
}

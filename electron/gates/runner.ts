import type { Commands } from '#shared/contracts/settings.ts';
import type { Pass } from '#shared/domain/events.ts';
import type { Step } from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { GateRun } from '#shared/domain/live.ts';
import { prepareWorkspace, type Experiment, type PreparationContext } from '#electron/execution/prepare-workspace.ts';
import { Semaphore, type Release } from '#electron/platform/async/semaphore.ts';
import { SharedOperation } from '#electron/platform/async/shared-operation.ts';
import { createScratchCommit } from '#electron/platform/git/commit.ts';
import { maskSecrets, maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { hashIncludedFiles } from '#electron/workspaces/included-files.ts';
import type { WorkspacePool } from '#electron/workspaces/pool.ts';
import { isIntact, updateWorkspaceMetadata, type Workspace } from '#electron/workspaces/workspace.ts';
import { createCommandResult, runStep } from './run-step.ts';

/** The content under test. */
export interface TestTarget {
  tree: string;
  /** What it is compared with: `JEFE_BASE`. */
  base: string;
  /** A commit of `tree`, where there is one. */
  commit?: string;
  paths: readonly string[];
  keys: string[];
}

export interface RunRequest {
  testTarget: TestTarget;
  commands: Commands;
  /** The target's name, which the commands see as the current branch. */
  branch: string;
  steps: readonly Step[];
  purpose: GateRun['purpose'];
  /** By default a run ends at its first failure. */
  onFailure?: 'continue' | 'expected';
  /** Runs `setup` and every step even where an earlier result could be used. */
  isUncached?: boolean;
  experiment?: Experiment;
  signal: AbortSignal;
}

export interface PassCache {
  get(id: string): Pass | undefined;
  /** `message` describes the pass for the trace. */
  add(pass: Pass, message: string): void;
}

export interface RunnerDependencies extends PreparationContext {
  pool: WorkspacePool;
  passes: PassCache;
  getParallelLimit(): number;
  /** Called when `GateRunner.runs` changes. */
  onChange(): void;
}

interface Run {
  view: GateRun;
  operation: SharedOperation<GateResult[]>;
}

/** Runs commands on committed content, in workspaces that no agent touches, and caches what passed. */
export class GateRunner {
  readonly #dependencies: RunnerDependencies;
  readonly #semaphore: Semaphore;
  readonly #runs = new Map<string, Run>();

  constructor(dependencies: RunnerDependencies) {
    this.#dependencies = dependencies;
    this.#semaphore = new Semaphore(dependencies.getParallelLimit);
  }

  get runs(): GateRun[] {
    return [...this.#runs.values()].map(({ view }) => ({ ...view }));
  }

  /** Acquires a slot within `gateParallel`, and stops speculative runs if none is free. */
  acquireSlot(signal?: AbortSignal): Promise<Release> {
    if (this.#semaphore.free <= 0)
      for (const { view, operation } of this.#runs.values()) if (view.purpose === 'speculative') operation.stop();
    return this.#semaphore.acquire(signal);
  }

  /** One result for each step that was reached, or a failed `setup`. */
  async run(request: RunRequest): Promise<GateResult[]> {
    const { testTarget, commands, branch, steps, purpose, isUncached, experiment, signal } = request;
    const { repository, launcher } = this.#dependencies;
    const inputs = await Promise.all([hashIncludedFiles(repository.root), launcher.getEnvironmentId()]);
    const contentKey = hashStrings(
      testTarget.tree,
      branch,
      commands.setup,
      commands.build,
      JSON.stringify(experiment ?? null),
      ...inputs,
    );
    const cachedResults = await Promise.all(steps.map((step) => this.#findCachedResult(contentKey, testTarget, step)));
    if (!isUncached && cachedResults.every((result) => result !== null)) return cachedResults;

    const id = hashStrings(
      contentKey,
      ...steps.map((step) => getPassId(contentKey, testTarget, step)),
      request.onFailure ?? '',
      `${isUncached}`,
    );
    let run = this.#runs.get(id);
    if (!run || run.operation.stopped) {
      const view: GateRun = { id, purpose, keys: testTarget.keys, gate: null, log: null, startedAt: Date.now() };
      const operation = new SharedOperation((shared) =>
        this.#execute({ ...request, signal: shared }, contentKey, view),
      );
      run = { view, operation };
      this.#runs.set(id, run);
      this.#dependencies.onChange();
    } else if (run.view.purpose === 'speculative') run.view.purpose = purpose;
    return run.operation.join(signal);
  }

  async #findCachedResult(contentKey: string, testTarget: TestTarget, step: Step): Promise<GateResult | null> {
    const pass = this.#dependencies.passes.get(getPassId(contentKey, testTarget, step));
    if (!pass) return null;
    const { log, durationMs } = pass;
    const command = await maskSecrets(step.command);
    return {
      name: step.gate,
      status: 'passed',
      summary: 'It passed on this tree.',
      command,
      log,
      durationMs,
      sandbox: (await this.#dependencies.launcher.getStatus()).kind,
      isCached: true,
    };
  }

  async #execute(request: RunRequest, contentKey: string, view: GateRun): Promise<GateResult[]> {
    let release: Release | undefined;
    try {
      release = await (request.purpose === 'speculative'
        ? this.#semaphore.acquire(request.signal)
        : this.acquireSlot(request.signal));
      return await this.#dependencies.pool.use(
        'gate',
        (workspace) => this.#runSteps(request, contentKey, view, workspace),
        contentKey,
      );
    } finally {
      if (this.#runs.get(view.id)?.view === view) this.#runs.delete(view.id);
      release?.();
      this.#dependencies.onChange();
    }
  }

  async #runSteps(request: RunRequest, contentKey: string, view: GateRun, workspace: Workspace): Promise<GateResult[]> {
    const { testTarget, commands, branch, steps, onFailure, isUncached, experiment, signal } = request;
    const { repository, passes, launcher } = this.#dependencies;
    const reportProgress = (gate: string, log: string | null): void => {
      Object.assign(view, { gate, log, startedAt: Date.now() });
      this.#dependencies.onChange();
    };
    if (isUncached) await updateWorkspaceMetadata(workspace, { setup: null });
    // Earlier commands may have left files there. Only `verify` runs after them in any case.
    const isOnlyVerify = steps.every(({ gate }) => gate === 'build' || gate === 'verify');
    const isBuilt = !isUncached && isOnlyVerify && workspace.built === contentKey && isIntact(workspace);
    workspace.built = undefined;
    if (!isBuilt) {
      reportProgress('setup', null);
      const commit =
        testTarget.commit ?? (await createScratchCommit(repository.root, testTarget.tree, testTarget.base));
      const failure = await prepareWorkspace(this.#dependencies, workspace, {
        commit,
        branch,
        commands,
        experiment,
        signal,
      });
      if (failure)
        return [await maskSecretsDeep(createCommandResult({ gate: 'setup', command: commands.setup }, failure))];
    }
    const results: GateResult[] = [];
    const context = {
      launcher,
      workspace,
      commands,
      signal,
      ...testTarget,
      variables: experiment?.variables,
      repeatFailures: onFailure !== 'expected',
    };
    for (const step of steps) {
      const mustRun = isUncached || (step.gate === 'build' && !isBuilt);
      const cachedResult = mustRun ? null : await this.#findCachedResult(contentKey, testTarget, step);
      const result =
        cachedResult ?? (await runStep(step, { ...context, onStart: (log) => reportProgress(step.gate, log) }));
      results.push(result);
      if (result.status === 'passed' && !cachedResult) {
        const pass = {
          id: getPassId(contentKey, testTarget, step),
          log: result.log ?? '',
          durationMs: result.durationMs ?? 0,
        };
        const message = `${step.gate} passed on the tree ${testTarget.tree.slice(0, 10)}.`;
        passes.add(pass, message);
      }
      if (result.status === 'failed' && (onFailure !== 'continue' || step.gate === 'build')) break;
    }
    const built = !commands.build || steps.some(({ gate }) => gate === 'build');
    if (built && results.every(({ status }) => status === 'passed')) workspace.built = contentKey;
    return results;
  }
}

function getPassId(contentKey: string, { base }: TestTarget, { command }: Step): string {
  // A command that picks what to test from the change may pick other tests against another base.
  return hashStrings(contentKey, command, /JEFE_(BASE|CHANGED_FILES)/.test(command) ? base : '').slice(0, 32);
}

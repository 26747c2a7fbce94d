import { LRUCache } from 'lru-cache';
import type { Commands } from '#shared/contracts/settings.ts';
import { listProjectGates, listProjectSteps, type GateConfig } from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { Experiment, PreparationContext } from '#electron/execution/prepare-workspace.ts';
import { SharedOperation } from '#electron/platform/async/shared-operation.ts';
import { getBranchTip, getTreeId } from '#electron/platform/git/refs.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import type { GateRunner } from './runner.ts';
import { type RunRequest } from './runner.ts';
import { findTargetFailureCause } from './target-diagnosis.ts';

/** The target's own results, which show whether a task caused a failure. They never make a gate fail. */
export class TargetRuns {
  readonly #context: PreparationContext;
  readonly #runner: GateRunner;
  readonly #cachedRuns = new LRUCache<string, SharedOperation<GateResult[]>>({ max: 50 });

  constructor(context: PreparationContext, runner: GateRunner) {
    this.#runner = runner;
    this.#context = context;
  }

  /** The user may have fixed the environment. */
  clearCache(): void {
    this.#cachedRuns.clear();
  }

  /** The full commands, since one that picks the affected packages would pick none on the target itself. */
  getResults(config: GateConfig, tip: string, signal: AbortSignal): Promise<GateResult[]> {
    const { commands, target: branch } = config;
    const steps = listProjectSteps(config, 'queue');
    const id = JSON.stringify([config.id, tip, commands, steps, this.#context.launcher.settings]);
    let operation = this.#cachedRuns.get(id);
    if (!operation || operation.stopped) {
      operation = new SharedOperation((shared) =>
        this.#run(tip, { commands, branch, steps, onFailure: 'continue', signal: shared }),
      );
      this.#cachedRuns.set(id, operation);
      operation.result.catch(() => this.#cachedRuns.delete(id));
    }
    return operation.join(signal);
  }

  /** Never cached: a registry that answered when the plan began may be down now. */
  runSetup({ commands, target }: GateConfig, tip: string, signal: AbortSignal): Promise<GateResult[]> {
    return this.#run(tip, { commands, branch: target, steps: [], isUncached: true, signal });
  }

  /** Runs `setup` and every command gate on the tip of `branch`, without cached results. */
  async checkTarget(commands: Commands, branch: string, signal: AbortSignal): Promise<GateResult[]> {
    const { commit } = await getBranchTip(this.#context.repository.root, branch);
    const steps = listProjectGates(commands, 'queue').filter(({ command }) => command !== '');
    return this.#run(commit, { commands, branch, steps, onFailure: 'continue', isUncached: true, signal });
  }

  /** Runs the steps on `tip`, and finds the cause of each failure that is not the target's own. */
  async #run(tip: string, options: Omit<RunRequest, 'testTarget' | 'purpose'>): Promise<GateResult[]> {
    const { repository } = this.#context;
    const runner = this.#runner;
    const testTarget = { tree: await getTreeId(repository.root, tip), base: tip, commit: tip, paths: [], keys: [] };
    const request = { ...options, testTarget, purpose: 'target' } as const;
    const diagnosedResults: GateResult[] = [];
    for (const result of await runner.run(request)) {
      const steps = request.steps.filter(
        ({ gate }) => result.name !== 'setup' && [result.name, 'build'].includes(gate),
      );
      const runWith = async (experiment: Experiment): Promise<GateResult | undefined> => {
        const results = await runner.run({ ...request, steps, experiment, isUncached: true, onFailure: 'expected' });
        return results.find(({ status }) => status === 'failed');
      };
      const cause =
        result.status === 'failed' && (await findTargetFailureCause(this.#context, { result, commit: tip, runWith }));
      diagnosedResults.push(cause ? { ...result, blame: 'environment', cause: await maskSecretsDeep(cause) } : result);
    }
    return diagnosedResults;
  }
}

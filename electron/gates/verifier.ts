import type { Repository } from '#electron/platform/git/repository.ts';
import { GateRunner, type RunnerDependencies } from './runner.ts';
import { TargetRuns } from './target-runs.ts';

/** The services that run command gates. */
export interface Verifier {
  repository: Repository;
  runner: GateRunner;
  targetRuns: TargetRuns;
}

export function createVerifier(dependencies: RunnerDependencies): Verifier {
  const runner = new GateRunner(dependencies);
  return { repository: dependencies.repository, runner, targetRuns: new TargetRuns(dependencies, runner) };
}

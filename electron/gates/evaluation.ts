import { prependBuildStep, type GateConfig } from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { formatList, pluralize } from '#shared/util/text.ts';
import type { RunRequest } from './runner.ts';
import type { Verifier } from './verifier.ts';

export const findFailure = (results: readonly GateResult[]): GateResult | undefined =>
  results.find(({ status }) => status === 'failed');

/** Attributes `failure` to the change, the target or the environment, given the target's own results. */
function compareWithTarget(failure: GateResult, targetResults: readonly GateResult[], target: string): GateResult {
  const targetFailure = targetResults.find(({ name, status }) => status === 'failed' && name === failure.name);
  if (!targetFailure) return failure;
  // Tests that cannot pass in a workspace say nothing about the change, so they are not excused as known failures.
  if (targetFailure.cause) return { ...failure, blame: 'environment', cause: targetFailure.cause };
  if (failure.name === 'setup') {
    return { ...failure, blame: 'environment', summary: `${failure.summary} It fails on ${target} too.` };
  }
  if (targetFailure.failingTests && !failure.failingTests && targetFailure.command === failure.command) {
    return { ...failure, summary: `${failure.summary} It reported no test by name, which it does on ${target}.` };
  }
  if (!failure.failingTests || !targetFailure.failingTests) {
    return {
      ...failure,
      blame: 'target',
      summary: `${failure.summary} It already fails on ${target}, without this change.`,
    };
  }
  // Tests can share a name, so each known failure excuses only one.
  const knownFailures = [...targetFailure.failingTests];
  const newFailures = failure.failingTests.filter(
    (name) => !(knownFailures.includes(name) && knownFailures.splice(knownFailures.indexOf(name), 1)),
  );
  if (newFailures.length > 0) {
    return {
      ...failure,
      failingTests: newFailures,
      summary: `${pluralize(newFailures.length, 'new failure')}: ${formatList(newFailures)}.`,
    };
  }
  const summary = `No new failures; ${pluralize(failure.failingTests.length, 'test')} already failed on ${target}.`;
  return { ...failure, status: 'passed', summary };
}

export type GateEvaluationRequest = Omit<RunRequest, 'commands' | 'branch'> & { config: GateConfig; tip: string };

/** Runs the steps and compares a failure with the target at `tip`. Stops at the first failure that is not excused. */
export async function evaluateGates(
  verifier: Verifier,
  { config, tip, ...request }: GateEvaluationRequest,
): Promise<GateResult[]> {
  const results = await verifier.runner.run({ ...request, commands: config.commands, branch: config.target });
  const failure = findFailure(results);
  if (failure?.cause?.code === 'sandbox_required') return results.with(-1, { ...failure, blame: 'environment' });
  // `verify` is meant to fail without the change.
  if (!failure || failure.name === 'verify') return results;
  const targetResults = await verifier.targetRuns[failure.name === 'setup' ? 'runSetup' : 'getResults'](
    config,
    tip,
    request.signal,
  );
  const result = compareWithTarget(failure, targetResults, config.target);
  const evaluatedResults = results.with(-1, result);
  const remaining = request.steps.slice(results.length);
  if (result.status === 'failed' || remaining.length === 0) return evaluatedResults;
  const later = await evaluateGates(verifier, { ...request, config, tip, steps: prependBuildStep(config, remaining) });
  return [...evaluatedResults, ...later.filter(({ name, status }) => name !== 'build' || status === 'failed')];
}

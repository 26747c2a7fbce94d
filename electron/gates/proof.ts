import { listProjectSteps, listVerifySteps, prependBuildStep, type GateConfig } from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { createTreeWithFiles } from '#electron/platform/git/partial-tree.ts';
import { isTestFile } from '#electron/project/files/test-files.ts';
import { evaluateGates, findFailure } from './evaluation.ts';
import type { StaticGateInput } from './static/gate-input.ts';
import type { Verifier } from './verifier.ts';

/** Passes when the new or changed tests fail without the rest of the change, and so really test it. */
export async function evaluateProofGate(
  verifier: Verifier,
  config: GateConfig,
  { candidate, files, requirements }: Pick<StaticGateInput, 'candidate' | 'files' | 'requirements'>,
  signal: AbortSignal,
): Promise<GateResult> {
  const status = requirements.requireProof && !requirements.readOnly ? 'failed' : 'not_checked';
  const createUnprovenResult = (summary: string): GateResult => ({ name: 'proof', status, summary });

  const tests = files.filter(({ path }) => isTestFile(path));
  if (tests.every((file) => file.status === 'deleted' || file.oldBlob === file.newBlob)) {
    return createUnprovenResult('No test was added or changed.');
  }
  if (tests.length === files.length)
    return createUnprovenResult('Only tests changed, so there is nothing for them to fail without.');
  const step =
    listProjectSteps(config, 'task').find(({ gate }) => gate === 'tests') ?? listVerifySteps(requirements)[0];
  if (!step) return createUnprovenResult('There is no test command to run the new tests with.');

  const { base, tip } = candidate;
  const tree = await createTreeWithFiles(verifier.repository, base, tests);
  const testTarget = { tree, base, paths: tests.map(({ path }) => path), keys: [candidate.key] };
  const steps = prependBuildStep(config, [step]);
  const results = await evaluateGates(verifier, {
    config,
    tip,
    testTarget,
    steps,
    purpose: 'task',
    onFailure: 'expected',
    signal,
  });
  const failure = findFailure(results);
  const { command, log, startedAt, durationMs, failingTests } = failure ?? results.at(-1) ?? {};
  const run = { command, log, startedAt, durationMs };
  if (!failure)
    return {
      ...run,
      ...createUnprovenResult('The new tests pass without the rest of the change, so they do not prove it.'),
    };
  if (failure.blame || failure.name === 'setup') {
    return {
      ...run,
      ...createUnprovenResult(`${failure.name} fails for another reason without the change, which proves nothing.`),
    };
  }
  const summary = `Without the rest of the change, ${failure.name === 'build' ? 'the new tests do not build' : 'the tests fail'}.`;
  return { ...run, name: 'proof', status: 'passed', summary, failingTests };
}

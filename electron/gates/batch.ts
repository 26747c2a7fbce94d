import { setTimeout as sleep } from 'node:timers/promises';
import type { Candidate } from '#shared/domain/candidate.ts';
import type { GateConfig, Step } from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { Tip } from '#electron/platform/git/refs.ts';
import type { Stack } from '#electron/platform/git/replay.ts';
import { combineCandidates, combineDisjointCandidates } from './combination.ts';
import { evaluateGates } from './evaluation.ts';
import type { TestTarget } from './runner.ts';
import type { Verifier } from './verifier.ts';

/** About how long a pooled workspace takes to be ready. */
const CHECKOUT_MS = 150;

export interface BatchRequest {
  config: GateConfig;
  /** Each after those that it is stacked on. */
  candidates: readonly Candidate[];
  tip: Tip;
  steps: readonly Step[];
  purpose: 'task' | 'queue';
  signal: AbortSignal;
}

export interface BatchResult extends Pick<Stack, 'trees' | 'conflicts'> {
  /** Empty if the candidates conflict. */
  results: GateResult[];
}

/** Combines `request.candidates` on the tip, and evaluates the steps on the combined tree. */
export async function evaluateBatch(
  verifier: Verifier,
  { candidates, tip, ...request }: BatchRequest,
): Promise<BatchResult> {
  const { repository } = verifier;
  const evaluate = (testTarget: TestTarget): Promise<GateResult[]> =>
    evaluateGates(verifier, { ...request, tip: tip.commit, testTarget });
  // A merge never relies on this shortcut: it replays, and a cached pass counts only for the same tree.
  const disjoint = request.purpose === 'task' && (await combineDisjointCandidates(repository, candidates, tip));
  if (disjoint) {
    const evaluation = evaluate(disjoint);
    // The queue will need the replay, which is cached and costs no time once the commands run.
    const replay = Promise.race([evaluation, sleep(CHECKOUT_MS)]).then(() =>
      combineCandidates(repository, candidates, tip),
    );
    await Promise.allSettled([replay]);
    return { trees: [], conflicts: [], results: await evaluation };
  }
  const combination = await combineCandidates(repository, candidates, tip);
  const { trees, conflicts, tree } = combination;
  const changesNothing = request.purpose === 'queue' && tree === tip.tree;
  return { trees, conflicts, results: conflicts.length > 0 || changesNothing ? [] : await evaluate(combination) };
}

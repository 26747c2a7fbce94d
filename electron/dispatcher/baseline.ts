import { createPlanEvent } from '#shared/domain/event-factories.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { Notice } from '#shared/domain/plan.ts';
import { findFailure } from '#electron/gates/evaluation.ts';
import { getBranchTip } from '#electron/platform/git/refs.ts';
import type { VerificationContext } from './context.ts';

function describeBaselineFailure(target: string, { name, summary, cause }: GateResult): string {
  return cause
    ? `${name} cannot pass on ${target} in a workspace. ${cause.message} ${cause.fix}`
    : `${target} already fails before any task: ${name} fails. ${summary}`;
}

/** Tests the plan's target as it is, and adds a notice if it fails. */
export async function testBaseline(
  { repository, registry, verifier }: VerificationContext,
  planId: string,
  signal: AbortSignal,
): Promise<void> {
  const { commit } = await getBranchTip(repository.root, registry.getPlan(planId).target);
  const baseline = await verifier.targetRuns.getResults(registry.getPlan(planId), commit, signal);
  const plan = registry.getPlan(planId);
  const failure = findFailure(baseline);
  const message = failure ? describeBaselineFailure(plan.target, failure) : `${plan.target} passes its own gates.`;
  const otherNotices = plan.notices.filter(({ code }) => code !== 'failing_target');
  const notices: Notice[] = failure ? [...otherNotices, { code: 'failing_target', message }] : otherNotices;
  registry.appendEvents(createPlanEvent(plan, 'gate.baseline_tested', message, { baseline, notices }));
}

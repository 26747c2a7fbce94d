import { createGateResultEvent, createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import {
  listProjectGates,
  listProjectSteps,
  listVerifySteps,
  prependBuildStep,
  type Step,
} from '#shared/domain/gate-steps.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { createRetryEvent, createUncountedFailureEvent } from '#shared/domain/retry-policy.ts';
import {
  findCandidate,
  getCandidate,
  getManualApprovalReason,
  getSavedAttempt,
  type Task,
  type TaskKey,
} from '#shared/domain/task.ts';
import { listEarlierParents, listWithdrawnChanges } from '#shared/domain/withdrawn-changes.ts';
import { formatList, formatSentence } from '#shared/util/text.ts';
import { findFailure } from '#electron/gates/evaluation.ts';
import { formatGateFailures } from '#electron/gates/failure-report.ts';
import { evaluateProofGate } from '#electron/gates/proof.ts';
import type { StaticGateInput } from '#electron/gates/static/gate-input.ts';
import { STATIC_GATES } from '#electron/gates/static/static-gates.ts';
import { listChangedFiles } from '#electron/platform/git/diff.ts';
import { getRecordDirectory, readRecordText } from '#electron/registry/records.ts';
import { ensureCandidateObjects } from '#electron/workspaces/attempt-refs.ts';
import { evaluateAcceptanceGate } from './acceptance.ts';
import type { DispatcherContext, VerificationContext } from './context.ts';
import { refreshBase } from './refresh.ts';
import { findFailureMarker } from './signals.ts';

const createUncheckedResult = (name: string, summary: string): GateResult => ({ name, status: 'not_checked', summary });

const SKIPPED_SUMMARY = 'An earlier gate failed.';

/** Returns every project gate in order: its entry in `results`, or why it has none. */
function listProjectResults(plan: Plan, task: Task, results: readonly GateResult[]): GateResult[] {
  const explainUnchecked = ({ gate, command }: Step): string => {
    const waiver = plan.waivers.find((each) => each.gate === gate);
    if (task.readOnly) return 'A read-only task changes nothing.';
    if (waiver) return `Waived by the user: ${waiver.reason}`;
    return command.trim() ? SKIPPED_SUMMARY : 'There is no command for it.';
  };
  const gates = listProjectGates(plan.commands, 'task').map(
    (step) =>
      results.find(({ name }) => name === step.gate) ?? createUncheckedResult(step.gate, explainUnchecked(step)),
  );
  return [...results.filter(({ name }) => name === 'setup'), ...gates];
}

async function buildGateInput({ repository, registry }: VerificationContext, task: Task): Promise<StaticGateInput> {
  const { candidate, result, resultViolations, workspace, record } = getSavedAttempt(task);
  const { target, commands } = registry.getPlan(task.planId);
  const otherChanges = registry
    .listOpenTasks()
    .filter(
      (other) =>
        other.key !== task.key && other.attempts.length > 0 && registry.getPlan(other.planId).target === target,
    )
    .map((other) => ({ id: other.id, paths: findCandidate(other)?.paths ?? [] }));
  const files = await listChangedFiles(repository.root, candidate);
  // The user may have extended the scope or waived a finding meanwhile.
  const { readOnly, spec, waivers, attempts, files: allowedFiles } = registry.getTask(task.key);
  return {
    repository,
    candidate,
    commands,
    otherChanges,
    files,
    reported: { result, resultViolations, workspace, recordDirectory: getRecordDirectory(repository.storeDir, record) },
    requirements: {
      readOnly,
      files: allowedFiles,
      verify: spec.verify,
      requireProof: spec.requireProof,
      // Only by id: a waiver of the whole gate would also cover a secret that a later attempt adds.
      waivedFindingIds: waivers.flatMap(({ gate, finding }) => (gate === 'secrets' && finding ? [finding] : [])),
      // A later attempt continues from the markers that an earlier one was given.
      conflictedPaths: [...new Set(attempts.flatMap(({ conflicts }) => conflicts))],
      withdrawnChanges: listWithdrawnChanges(registry.state.tasks, listEarlierParents(task)),
    },
  };
}

function createSuccessEvents(task: Task): NewEvent[] {
  const attempt = { outcome: 'passed' } as const;
  if (task.readOnly)
    return [
      createTransitionEvent(task, 'done', 'gate.report_accepted', 'Its report was accepted.', {
        attempt,
        change: { feedback: null },
      }),
    ];
  const manualReason = getManualApprovalReason(task);
  const reason = manualReason
    ? `It needs approval by name: ${formatSentence(manualReason)}`
    : 'Its gates passed. It waits for approval.';
  const isApprovalValid = task.approval?.hash === getCandidate(task).hash && (task.approval.byName || !manualReason);
  const change = { feedback: null, approval: isApprovalValid ? task.approval : null };
  const verified = createTransitionEvent(task, 'verified', 'gate.verified', reason, { attempt, change });
  const message = 'Its approval is still valid, since the change is the same.';
  return isApprovalValid
    ? [verified, createTransitionEvent(task, 'approved', 'decision.approval_retained', message)]
    : [verified];
}

/** Decides what follows failed gates. A role failure takes precedence over weak output. */
async function createFailureEvent({ repository, registry }: VerificationContext, task: Task): Promise<NewEvent> {
  const { gates, failure, result, record } = getSavedAttempt(task);
  const failedGates = gates.filter(({ status }) => status === 'failed');
  const uncounted = failedGates.find(({ blame }) => blame);
  if (uncounted) return createUncountedFailureEvent(task, uncounted, registry.getPlan(task.planId).target);

  const text = await formatGateFailures(repository, failedGates);
  const gateReason = `${formatList(failedGates.map(({ name }) => name))} failed: ${formatSentence(failedGates[0]?.summary ?? '')}`;
  const hasContractFailed = failedGates.some(({ name }) => name === 'contract');
  if (!failure && !hasContractFailed)
    return createRetryEvent(task, {
      outcome: 'weak',
      code: 'gate.failed',
      reason: gateReason,
      feedback: { kind: 'gate_failure', text },
    });
  const answer = await readRecordText(repository.storeDir, record, 'report');
  return createRetryEvent(task, {
    outcome: 'failed',
    code: 'gate.failed',
    reason: failure && hasContractFailed ? formatSentence(failure) : [failure, gateReason].filter(Boolean).join(' '),
    feedback: { kind: 'failure', text },
    isFinal: result?.status === 'skipped' || findFailureMarker([answer, result?.error].join('\n')) !== null,
  });
}

/** Takes a task in `verifying` through the gates, cheapest first, and on to its next status. */
export async function verifyTask(context: DispatcherContext, key: TaskKey, signal: AbortSignal): Promise<void> {
  const { repository, registry, verifier, sharedRuns } = context;
  const getTask = (): Task => registry.getTask(key);
  const plan = registry.getPlan(getTask().planId);
  await ensureCandidateObjects(repository, getCandidate(getTask()));
  if (!(await refreshBase(context, getTask(), signal))) return;

  const input = await buildGateInput(context, getTask());
  const runProjectGates = async (): Promise<GateResult[]> => {
    const steps = getTask().readOnly ? [] : listProjectSteps(plan, 'task');
    return listProjectResults(plan, getTask(), await sharedRuns.evaluate(getTask(), steps, signal));
  };
  const runVerify = async (): Promise<GateResult[]> => {
    const steps = listVerifySteps(input.requirements);
    if (steps.length === 0) return [createUncheckedResult('verify', 'The task has no verify command.')];
    return (await sharedRuns.evaluate(getTask(), prependBuildStep(plan, steps), signal)).slice(-1);
  };
  const runAcceptance = async (): Promise<GateResult[]> => {
    const report = await readRecordText(repository.storeDir, getSavedAttempt(getTask()).record, 'report');
    return [await evaluateAcceptanceGate(context, getTask(), report, signal)];
  };
  const skip = (name: string): GateResult[] => [createUncheckedResult(name, SKIPPED_SUMMARY)];
  const stages: { skipped: GateResult[]; run(): Promise<GateResult[]> }[] = [
    { skipped: [], run: () => Promise.all(STATIC_GATES.map((gate) => gate(input))) },
    { skipped: listProjectResults(plan, getTask(), []), run: runProjectGates },
    { skipped: skip('verify'), run: runVerify },
    {
      skipped: skip('proof'),
      run: async () => [await evaluateProofGate(verifier, registry.getPlan(plan.id), input, signal)],
    },
    { skipped: skip('acceptance'), run: runAcceptance },
  ];

  let hasFailed = false;
  for (const stage of stages) {
    const results: GateResult[] = hasFailed ? stage.skipped : await stage.run();
    signal.throwIfAborted();
    registry.appendEvents(...results.map((result) => createGateResultEvent(getTask(), result)));
    hasFailed ||= findFailure(results) !== undefined;
  }
  const events = hasFailed ? [await createFailureEvent(context, getTask())] : createSuccessEvents(getTask());
  signal.throwIfAborted();
  registry.appendEvents(...events);
}

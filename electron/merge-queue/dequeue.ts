import { SUBJECT_LABEL } from '#shared/domain/agent.ts';
import { createBlockEvent, createGateResultEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import {
  createConflictEvent,
  createRetryEvent,
  createUncountedFailureEvent,
  orderAfter,
} from '#shared/domain/retry-policy.ts';
import type { Task } from '#shared/domain/task.ts';
import { formatList, formatSentence, joinSections } from '#shared/util/text.ts';
import { formatGateFailures } from '#electron/gates/failure-report.ts';
import { readLogTail } from '#electron/registry/logs.ts';
import type { MergeQueueContext } from './context.ts';

export type MergeFailure = { conflicts: string[] } | { gate: GateResult };

async function createHookFailureEvent(
  { repository }: MergeQueueContext,
  task: Task,
  gate: GateResult,
): Promise<NewEvent> {
  const output = gate.log && (await readLogTail(repository.storeDir, gate.log, 1_000)).trim();
  const subjectAdvice = gate.command === 'commit-msg' ? `, or revise it and ask for a line "${SUBJECT_LABEL} …"` : '';
  const advice = gate.cause
    ? `${gate.cause.message} ${gate.cause.fix} Then retry.`
    : `Fix that and retry${subjectAdvice}.`;
  const reason = `It was not merged. ${formatSentence(gate.summary)} ${advice}`;
  return createBlockEvent(task, 'merge', joinSections(reason, output));
}

/** Creates the events that remove `task` from the queue. `after` lists the tasks that passed before it. */
export async function createDequeueEvents(
  context: MergeQueueContext,
  task: Task,
  failure: MergeFailure,
  after: readonly Task[],
): Promise<NewEvent[]> {
  const { target } = context.registry.getPlan(task.planId);
  if ('conflicts' in failure) return [createConflictEvent(task, failure.conflicts, target, after)];
  const { gate } = failure;
  const resultEvent = createGateResultEvent(task, gate);
  if (gate.blame) {
    return [
      resultEvent,
      gate.name === 'hooks'
        ? await createHookFailureEvent(context, task, gate)
        : createUncountedFailureEvent(task, gate, target),
    ];
  }
  const baseNames = formatList([target, ...after.map(({ id }) => id)]);
  const reason = `In the merge queue, on top of ${baseNames}, ${gate.name} failed: ${formatSentence(gate.summary)}`;
  const text = joinSections(
    `Your change passed by itself, and fails on top of ${baseNames}.`,
    await formatGateFailures(context.repository, [gate]),
  );
  const feedback = { kind: 'gate_failure', text } as const;
  return [
    resultEvent,
    createRetryEvent(task, {
      outcome: 'weak',
      code: 'merge.gate_failed',
      reason,
      feedback,
      change: orderAfter(task, after),
    }),
  ];
}

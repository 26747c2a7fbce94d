import { isStackedOn } from '#shared/domain/candidate.ts';
import {
  createGateResultEvent,
  createReasonEvents,
  createTaskEvent,
  createTransitionEvent,
} from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { isValidBase } from '#shared/domain/task-graph.ts';
import { getCandidate, type Task } from '#shared/domain/task.ts';
import { formatList } from '#shared/util/text.ts';
import { evaluateBatch } from '#electron/gates/batch.ts';
import { bisectItems, type BisectionResult } from '#electron/gates/bisection.ts';
import { findFailure } from '#electron/gates/evaluation.ts';
import type { Tip } from '#electron/platform/git/refs.ts';
import { createCommits } from './commits.ts';
import type { MergeQueueContext } from './context.ts';
import { createDequeueEvents, type MergeFailure } from './dequeue.ts';
import { listMergeSteps } from './grouping.ts';
import { findOperationBlocker, type MergeBlocker } from './merge-blockers.ts';
import { abbreviateCommit, mergeCommits } from './merge.ts';

/** Whether `task` is still approved, with the candidate that it had when it was read. */
export function isStillApproved(context: MergeQueueContext, task: Task): boolean {
  const current = context.registry.getTask(task.key);
  const { id, hash } = getCandidate(task);
  const isSame = current.status === 'approved' && getCandidate(current).id === id && current.approval?.hash === hash;
  return isSame && isValidBase(context.registry.state.tasks, current);
}

type BatchOutcome = BisectionResult<Task, MergeFailure> & { results: GateResult[]; trees: string[] };

/** `results` and `trees` are those of exactly the accepted tasks together. */
async function evaluateTasks(
  context: MergeQueueContext,
  tasks: readonly Task[],
  tip: Tip,
  signal: AbortSignal,
): Promise<BatchOutcome> {
  const plan = context.registry.getPlan((tasks[0] as Task).planId);
  let passing: Pick<BatchOutcome, 'results' | 'trees'> = { results: [], trees: [] };
  let targetFailure: GateResult | undefined;
  const selection = await bisectItems<Task, MergeFailure>(tasks, {
    async test(group) {
      if (targetFailure) return { failure: { gate: targetFailure } };
      const request = {
        config: plan,
        candidates: group.map(getCandidate),
        tip,
        steps: listMergeSteps(plan, group),
        signal,
      };
      const { conflicts, trees, results } = await evaluateBatch(context.verifier, { ...request, purpose: 'queue' });
      if (conflicts.length > 0) return { failure: { conflicts }, index: trees.length };
      const gate = findFailure(results);
      // No choice of tasks avoids a failing target, so no more runs are spent on it.
      if (gate?.blame) targetFailure = gate;
      if (!gate) passing = { results, trees };
      return gate ? { failure: { gate } } : null;
    },
    dependsOn: (task, other) => isStackedOn(getCandidate(task), getCandidate(other)),
  });
  return { ...selection, ...passing };
}

/** A flaky pass is shown on every task in the run, and revokes an approval that was not explicit. */
function createFlakyEvents(accepted: readonly Task[], flaky: GateResult): NewEvent[] {
  const reason = `It needs approval by name: ${flaky.name} was flaky in the merge queue.`;
  return accepted.flatMap((task) => [
    createGateResultEvent(task, flaky),
    ...(!task.approval?.byName
      ? [createTransitionEvent(task, 'verified', 'merge.flaky', reason, { change: { approval: null } })]
      : []),
  ]);
}

function createTestedEvents(target: string, tip: Tip, { accepted, results }: BatchOutcome): NewEvent[] {
  const batchClause = accepted.length > 1 ? ` together with ${accepted.length - 1} more` : '';
  const gates = formatList([...new Set(results.map(({ name }) => name))], 8);
  const passClause = results.every(({ isCached }) => isCached) ? 'had already passed' : 'passed';
  const outcome = gates ? `${gates} ${passClause} on that tree` : 'there was no command to run';
  const message = `Replayed on ${target} at ${abbreviateCommit(tip.commit)}${batchClause}; ${outcome}.`;
  return accepted.map((task) => createTaskEvent(task, 'merge.tested', message));
}

/**
 * Tests approved tasks together on the target, merges those that pass and dequeues those that do not. Any task that is
 * still approved afterwards is in the next batch, unless a blocker is returned.
 */
export async function processMergeBatch(
  context: MergeQueueContext,
  tasks: readonly Task[],
  signal: AbortSignal,
): Promise<MergeBlocker | null> {
  const { repository, registry } = context;
  const { target } = context.registry.getPlan((tasks[0] as Task).planId);
  const isBatchValid = (): boolean => !signal.aborted && tasks.every((task) => isStillApproved(context, task));
  const [operation, tip] = await Promise.all([
    findOperationBlocker(repository, target),
    context.targets.readTip(target),
  ]);
  if (operation || !isBatchValid()) return operation;
  registry.appendEvents(
    ...tasks.flatMap((task) => createReasonEvents(task, 'merge.testing', `It is being tested on ${target}.`)),
  );

  const tested = await evaluateTasks(context, tasks, tip, signal);
  const { accepted, rejected, results } = tested;
  const dequeueEvents = await Promise.all(
    rejected.map(({ item, failure, after }) => createDequeueEvents(context, item, failure, after)),
  );
  const flaky = results.find(({ status }) => status === 'flagged');
  if (flaky && isBatchValid()) registry.appendEvents(...createFlakyEvents(accepted, flaky));
  if (!isBatchValid()) return null;

  const creation = await createCommits(context, accepted, tip, tested.trees, signal);
  if ('failedTask' in creation) {
    const events = await createDequeueEvents(context, creation.failedTask, { gate: creation.failure }, []);
    if (isBatchValid()) registry.appendEvents(...events);
    return null;
  }
  const { commits } = creation;
  const to = commits.at(-1)?.commit;
  if (to && isBatchValid()) registry.appendEvents(...createTestedEvents(target, tip, tested));
  const outcome = to ? await mergeCommits(context, { target, from: tip.commit, to, commits }, isBatchValid) : 'merged';
  if (outcome === 'stale') return null;

  const alreadyMergedTasks = outcome === 'merged' ? accepted.filter((task) => isStillApproved(context, task)) : [];
  registry.appendEvents(
    ...alreadyMergedTasks.map((task) =>
      createTransitionEvent(task, 'merged', 'merge.already_merged', `Its change is already in ${target}.`),
    ),
    ...rejected.flatMap(({ item }, index) => (isStillApproved(context, item) ? (dequeueEvents[index] ?? []) : [])),
  );
  return outcome === 'merged' ? null : outcome;
}

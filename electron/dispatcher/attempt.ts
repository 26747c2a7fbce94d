import { describeEvent } from '#shared/domain/event-codes.ts';
import {
  createBlockEvent,
  createReasonEvents,
  createTaskEvent,
  createTransitionEvent,
} from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { createRetryEvent } from '#shared/domain/retry-policy.ts';
import { getLastAttempt, type Attempt, type Task, type TaskKey } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { formatList, getFirstLine, joinSections, truncate } from '#shared/util/text.ts';
import type { CommandOutcome } from '#electron/execution/command-launcher.ts';
import { maskSecrets, maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { readLogTail } from '#electron/registry/logs.ts';
import { ensureCandidateObjects } from '#electron/workspaces/attempt-refs.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import { runAdvisoryAgent } from './advisory-agent.ts';
import { buildAdvicePrompt } from './advisory-prompts.ts';
import { readAgentResult } from './agent-result.ts';
import { getAssignee, type Assignee } from './assignment.ts';
import { resolveAttemptBase } from './attempt-base.ts';
import type { DispatcherContext } from './context.ts';
import { Conversation, type ConversationResult } from './conversation.ts';
import { getResultFile } from './environment.ts';
import { buildInitialTurn } from './initial-turn.ts';
import { createUncountedEndEvent } from './interruptions.ts';
import { createAttempt } from './new-attempt.ts';
import { populateWorkspace, saveAttemptWorkspace } from './task-workspace.ts';

const ADVICE_LENGTH = 8_000;

/** Asks `oracle` about a second gate failure. Without advice the last attempt still runs, and the trace says why. */
export async function requestAdvice(context: DispatcherContext, key: TaskKey, signal: AbortSignal): Promise<void> {
  const task = context.registry.getTask(key);
  const attempt = getLastAttempt(task);
  if (attempt?.candidate) await ensureCandidateObjects(context.repository, attempt.candidate);
  // oracle may run on another provider, which must not get to read a secret.
  const containsSecret = attempt?.gates.some(({ name, status }) => name === 'secrets' && status === 'failed');
  const request = {
    planId: task.planId,
    key,
    purpose: 'advice',
    role: 'oracle',
    commit: containsSecret ? attempt?.candidate?.base : attempt?.candidate?.head,
    signal,
  } as const;
  const { advice, message } = await runAdvisoryAgent(context, {
    ...request,
    prompt: await buildAdvicePrompt(context, task),
  }).then(
    ({ answer }) => ({
      advice: `### Advice from oracle\n\n${truncate(answer, ADVICE_LENGTH)}`,
      message: `oracle advises: ${getFirstLine(answer)}`,
    }),
    (error: unknown) => ({ advice: '', message: `The last attempt runs without advice. ${getErrorMessage(error)}` }),
  );
  signal.throwIfAborted();
  const feedback = { kind: task.feedback?.kind ?? 'gate_failure', text: joinSections(task.feedback?.text, advice) };
  context.registry.appendEvents(createTaskEvent(task, 'attempt.advised', message, { change: { feedback } }));
}

async function createStartEvent(
  context: DispatcherContext,
  task: Task,
  attempt: Attempt,
  agent: Assignee,
): Promise<NewEvent> {
  const parentIds = attempt.parents.map(({ key }) => context.registry.getTask(key).id);
  const start = formatList([context.registry.getPlan(task.planId).target, ...parentIds]);
  const message = await maskSecrets(
    `Attempt ${attempt.number}: ${task.role} works on it through ${agent.name} (${agent.why}), from ${start}.`,
  );
  return {
    type: 'attempt.started',
    key: task.key,
    to: 'in_progress',
    ...describeEvent('attempt.started', message),
    attempt,
  };
}

async function finishAttempt(
  context: DispatcherContext,
  key: TaskKey,
  attempt: Attempt,
  agent: Assignee,
  workspace: Workspace,
  result: ConversationResult,
): Promise<void> {
  const { registry } = context;
  const candidate = await saveAttemptWorkspace(context, key, attempt, workspace);
  // If the agent moved the target, that must be seen now and not be taken later for a manual merge.
  await context.targets.flushChanges();
  const task = context.registry.getTask(key);
  const saved = {
    candidate,
    endedAt: Date.now(),
    usage: result.usage,
    ...(result.session && { session: result.session }),
  };
  const end = await maskSecretsDeep(result.end);
  const uncountedEvent = createUncountedEndEvent(context, task, agent.name, end, saved);
  if (uncountedEvent) return registry.appendEvents(uncountedEvent);
  if (!candidate) {
    const reason = `Its workspace was deleted while ${agent.name} was working.`;
    const feedback = { kind: 'failure', text: reason } as const;
    const retryEvent = createRetryEvent(task, {
      outcome: 'failed',
      code: 'attempt.workspace_deleted',
      reason,
      feedback,
    });
    return registry.appendEvents(
      createTaskEvent(task, 'attempt.workspace_deleted', reason, { attempt: saved }),
      retryEvent,
    );
  }
  if (end.kind === 'answered') context.agents.pauses.resetBackoff(agent.name);
  const isScript = agent.config.type === 'command';
  const agentResult = await readAgentResult(context, task, attempt, {
    ending: result,
    paths: candidate.paths,
    resultFile: getResultFile(workspace),
    isScript,
  });
  const reason = agentResult.failure ?? `${agent.name} says that it is done. The gates check that.`;
  registry.appendEvents(
    createTransitionEvent(task, 'verifying', 'attempt.ended', reason, { attempt: { ...saved, ...agentResult } }),
  );
}

/** Blocks `task` because `setup` failed on its base, and names the cause where the same failure on `tip` has one. */
async function createSetupFailureEvent(
  context: DispatcherContext,
  task: Task,
  tip: string,
  failure: CommandOutcome,
  signal: AbortSignal,
): Promise<NewEvent> {
  const cause =
    failure.cause ??
    (await context.verifier.targetRuns.runSetup(context.registry.getPlan(task.planId), tip, signal))[0]?.cause;
  const output = (await readLogTail(context.repository.storeDir, failure.log, 600)).trim();
  const advice = cause ? `${cause.message} ${cause.fix} Then retry.` : 'Fix it, then retry.';
  const reason = `setup ${failure.ending} before any agent ran, so the environment is the cause. ${advice}`;
  return createBlockEvent(task, 'environment', await maskSecrets(joinSections(reason, output)));
}

/** Takes a pending task through one attempt: workspace, agent, snapshot, result. */
export async function runAttempt(context: DispatcherContext, key: TaskKey, signal: AbortSignal): Promise<void> {
  const { registry, pool } = context;
  const task = context.registry.getTask(key);
  const agent = getAssignee(context.settings.trusted, task.role, task);
  registry.appendEvents(...createReasonEvents(task, 'attempt.preparing', 'Its workspace is being prepared.'));
  const start = await resolveAttemptBase(context, task);
  if (!start) return;

  const workspace = task.workspace ? pool.get(task.workspace) : pool.take('agent', getLastAttempt(task)?.workspace);
  try {
    const { conflictedPaths, setupFailure, discardedSection } = await populateWorkspace(
      context,
      task,
      workspace,
      start,
      'agent',
      signal,
    );
    if (setupFailure)
      return registry.appendEvents(await createSetupFailureEvent(context, task, start.tip, setupFailure, signal));
    const attempt = {
      ...createAttempt(task, agent.name, start),
      workspace: workspace.path,
      conflicts: conflictedPaths,
    };
    const { opening, profileReason } = await buildInitialTurn(
      context,
      task,
      attempt,
      agent,
      workspace,
      discardedSection,
    );
    const started = await createStartEvent(context, task, attempt, agent);
    signal.throwIfAborted();
    registry.appendEvents(
      ...(attempt.number === 1 ? [createTaskEvent(task, 'routing.profile_chosen', profileReason)] : []),
      started,
    );
    const result = await new Conversation(context, key, attempt).run(opening, workspace, signal);
    await finishAttempt(context, key, attempt, agent, workspace, result);
  } finally {
    pool.release(workspace);
  }
}

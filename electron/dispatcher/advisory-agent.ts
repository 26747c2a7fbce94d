import { describeEvent } from '#shared/domain/event-codes.ts';
import { createLogEvent } from '#shared/domain/event-factories.ts';
import type { AdvisoryRequest, Consultation } from '#shared/domain/plan.ts';
import { describeRateLimit } from '#shared/domain/scheduler.ts';
import { UserError } from '#shared/util/errors.ts';
import type { TurnResult } from '#electron/agents/driver.ts';
import { runTurn } from '#electron/agents/drivers.ts';
import { prepareWorkspace } from '#electron/execution/prepare-workspace.ts';
import { findTip } from '#electron/platform/git/refs.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import { loadRoleProfile } from '#electron/project/roles/profile.ts';
import { findRole } from '#electron/project/roles/roles.ts';
import { createRecordId, writeRecordText } from '#electron/registry/records.ts';
import { openTranscript } from '#electron/registry/transcripts.ts';
import { getAssignee, type Assignee } from './assignment.ts';
import type { AgentContext } from './context.ts';
import { prepareAgentVariables } from './environment.ts';
import { findFailureMarker } from './signals.ts';

const DEADLINE_MINUTES = 30;

const PURPOSES: Record<Consultation['purpose'], string> = {
  plan: 'to draft the plan',
  critique: 'to critique the draft',
  advice: 'for advice',
  acceptance: 'about the acceptance sentences',
  review: "to review the plan's combined result",
};

async function runReadOnlyTurn(
  context: AgentContext,
  request: AdvisoryRequest,
  agent: Assignee,
  record: string,
): Promise<TurnResult> {
  const { repository, pool } = context;
  const { trusted } = context.settings;
  const { root, storeDir, gitDir } = repository;
  const commit = request.commit ?? (await findTip(root, 'HEAD'))?.commit;
  if (!commit) throw new UserError('This repository has no commit yet. Make a first commit.');
  const role = findRole(trusted.roles, request.role);
  const profile = await loadRoleProfile({ role, directory: root, root, packs: trusted.settings.packs });
  const prompt = await maskSecrets(`${profile.text.trim()}\n\n${request.prompt}\n`);
  await writeRecordText(storeDir, record, 'prompt', prompt);
  const taskId = context.registry.state.tasks.get(request.key ?? '')?.id ?? request.purpose;
  return pool.use('agent', async (workspace) => {
    await prepareWorkspace(context, workspace, { commit, signal: request.signal });
    const transcript = openTranscript(storeDir, record, () => undefined);
    return runTurn({
      agent: agent.config,
      workspace: workspace.path,
      prompt,
      readOnly: true,
      attachments: [],
      readable: [],
      commands: [],
      env: await prepareAgentVariables(workspace, { planId: request.planId, id: taskId, role: role.name }, 1),
      repository: gitDir,
      signal: AbortSignal.any([request.signal, AbortSignal.timeout(DEADLINE_MINUTES * 60_000)]),
      emit: (event) => transcript.append(event),
      requestUserInput: async () => ({
        allow: false,
        text: 'No user is available to answer. Continue with what you can read.',
      }),
    }).finally(() => transcript.close());
  });
}

/** Asks a read-only role something on Jefe's behalf, within the parallel limit. It waits for a rate limit to end. */
export async function runAdvisoryAgent(
  context: AgentContext,
  request: AdvisoryRequest,
): Promise<{ answer: string; consultation: Consultation }> {
  const { planId, purpose, role, key, signal } = request;
  const { registry } = context;
  const { pauses } = context.agents;
  const agent = getAssignee(context.settings.trusted, role);
  await context.loop.waitUntil(() => pauses.getResumeTime(agent.name) === null, signal);
  const release = await context.agents.slots.acquire(signal);
  const record = createRecordId();
  const startedAt = Date.now();
  const { end, usage, answer: raw } = await runReadOnlyTurn(context, request, agent, record).finally(release);
  const answer = await maskSecrets(raw);
  await writeRecordText(context.repository.storeDir, record, 'report', answer);

  const consultation = {
    purpose,
    key: key ?? null,
    role,
    agent: agent.name,
    record,
    startedAt,
    endedAt: Date.now(),
    usage,
  };
  const subject = {
    ...describeEvent('attempt.consulted', `${role} (${agent.name}) was asked ${PURPOSES[purpose]}.`),
    planId,
    key,
  };
  // A draft's consultations join its plan at launch.
  registry.appendEvents(
    registry.state.plans.has(planId)
      ? { ...subject, type: 'plan.consulted', consultation }
      : { ...subject, type: 'noted' },
  );
  signal.throwIfAborted();
  if (end.kind === 'rate_limited') {
    const message = describeRateLimit({ agent: agent.name, until: pauses.pause(agent.name, end.retryAt) });
    registry.appendEvents(createLogEvent('wait.waiting', message, { planId, key }));
    return runAdvisoryAgent(context, request);
  }
  if (end.kind === 'aborted')
    throw new UserError(`${role} (${agent.name}) gave no answer in ${DEADLINE_MINUTES} minutes.`);
  if (end.kind !== 'answered') throw new UserError(await maskSecrets(end.message));
  pauses.resetBackoff(agent.name);
  const failure = answer.trim() ? findFailureMarker(answer) : 'its answer was empty.';
  if (failure) throw new UserError(`${role} (${agent.name}) failed: ${failure}`);
  return { answer, consultation };
}

import { join } from 'node:path';
import { listProjectGates } from '#shared/domain/gate-steps.ts';
import { getLastAttempt, type Attempt, type Task } from '#shared/domain/task.ts';
import { joinSections } from '#shared/util/text.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import { resolveAttachments } from '#electron/project/attachments.ts';
import { loadRoleProfile } from '#electron/project/roles/profile.ts';
import { findRole } from '#electron/project/roles/roles.ts';
import { getRecordDirectory, readRecordText, writeRecordText } from '#electron/registry/records.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import type { Assignee } from './assignment.ts';
import type { AgentContext } from './context.ts';
import { sumUsage, type InitialTurn } from './conversation.ts';
import { prepareAgentVariables } from './environment.ts';
import { buildRetryPrompt, buildTaskPrompt, type DependencyResult } from './prompt.ts';

async function readDependencyResult(
  { repository }: AgentContext,
  task: Task,
): Promise<DependencyResult & { directory: string | null }> {
  const attempt = getLastAttempt(task);
  const directory = attempt ? getRecordDirectory(repository.storeDir, attempt.record) : null;
  const report = attempt ? await readRecordText(repository.storeDir, attempt.record, 'report') : '';
  const reportPath = directory && report ? join(directory, 'report.md') : null;
  return {
    id: task.id,
    role: task.role,
    report,
    reportPath,
    directory: reportPath && directory,
    paths: attempt?.candidate?.paths ?? [],
  };
}

function getResumeOptions(task: Task, agent: string, workspace: Workspace, retryPrompt: string): InitialTurn['resume'] {
  const last = getLastAttempt(task);
  // A conversation is full of paths; in another workspace they would lead into another task's files.
  if (!last?.session || last.agent !== agent || last.workspace !== workspace.path) return undefined;
  const spent = sumUsage(task.attempts.filter(({ session }) => session === last.session).map(({ usage }) => usage));
  return {
    session: last.session,
    message: joinSections(retryPrompt, 'Finish the task, then answer as you were first asked to.'),
    spent,
  };
}

/** The first turn of an attempt. Stores its prompt, and returns which profile the role has. */
export async function buildInitialTurn(
  context: AgentContext,
  task: Task,
  { number, record, conflicts }: Attempt,
  agent: Assignee,
  workspace: Workspace,
  discardedSection: string,
): Promise<{ opening: InitialTurn; profileReason: string }> {
  const { repository } = context;
  const { trusted } = context.settings;
  const { root } = repository;
  const plan = context.registry.getPlan(task.planId);
  const { directory, commands } = plan;
  const role = findRole(trusted.roles, task.role);
  const profile = await loadRoleProfile({
    role,
    binding: task.spec.binding,
    directory,
    root,
    packs: trusted.settings.packs,
  });
  const attachments = await resolveAttachments(task.spec.attachments ?? [], directory, root);
  const dependencies = await Promise.all(
    task.dependsOn.map((key) => readDependencyResult(context, context.registry.getTask(key))),
  );
  const retryPrompt = await maskSecrets(joinSections(buildRetryPrompt(task, conflicts), discardedSection));
  const parts = {
    roleText: profile.text,
    plan,
    task,
    dependencies,
    attachments: task.spec.attachments ?? [],
    retryPrompt,
  };
  const prompt = await maskSecrets(buildTaskPrompt(parts));
  await writeRecordText(repository.storeDir, record, 'prompt', prompt);
  const runnable = [
    ...listProjectGates(commands, 'task').map(({ command }) => command),
    commands.test,
    task.spec.verify ?? '',
  ];
  const initialTurn = {
    agent: agent.config,
    workspace: workspace.path,
    prompt,
    resume: getResumeOptions(task, agent.name, workspace, retryPrompt),
    readOnly: task.readOnly,
    attachments,
    readable: dependencies.flatMap(({ directory }) => directory ?? []),
    commands: task.readOnly ? [] : [...new Set(runnable.filter(Boolean))],
    env: {
      ...context.launcher.getAgentVariables(workspace),
      ...(await prepareAgentVariables(workspace, task, number)),
    },
    repository: repository.gitDir,
  };
  return { opening: initialTurn, profileReason: profile.reason };
}

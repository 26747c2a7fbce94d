import type { AgentConfig } from '#shared/contracts/settings.ts';
import type { Task } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList } from '#shared/util/text.ts';
import type { TrustedSettings } from '#electron/project/settings/settings-store.ts';

export interface Assignee {
  name: string;
  config: AgentConfig;
  why: string;
}

type AgentOverrides = Partial<Pick<Task, 'agent' | 'model'>> & { spec?: { agent?: string } };

/** Returns the most specific agent setting that is present. It never substitutes another agent. */
export function findAssignedAgent(
  { settings, roles }: TrustedSettings,
  role: string,
  task: AgentOverrides = {},
): { name: string; why: string } | null {
  const choices = [
    [task.agent, 'chosen for this task'],
    [task.spec?.agent, 'named by the plan'],
    [settings.roles[role]?.agent, `set for ${role}`],
    [roles.find(({ name }) => name === role)?.agent, `${role}'s default`],
    [settings.defaultAgent, 'the default agent'],
  ] as const;
  const [name, why] = choices.find(([choice]) => choice) ?? [];
  return name && why ? { name, why } : null;
}

export function getAgentConfig({ settings }: TrustedSettings, name: string): AgentConfig {
  const config = Object.hasOwn(settings.agents, name) ? settings.agents[name] : undefined;
  if (config) return config;
  const agentNames = Object.keys(settings.agents);
  const advice = agentNames.length > 0 ? `Choose ${formatList(agentNames, 8)}, or add it` : 'Install it, or add it';
  throw new UserError(`The agent ${name} is neither installed nor configured. ${advice} under "agents" in jefe.json.`);
}

export function getAssignee(trusted: TrustedSettings, role: string, task: AgentOverrides = {}): Assignee {
  const choice = findAssignedAgent(trusted, role, task);
  if (!choice) {
    throw new UserError(
      'No agent was found. Install Claude Code, Codex, Gemini CLI or opencode, or add one in jefe.json.',
    );
  }
  return { ...choice, config: { ...getAgentConfig(trusted, choice.name), ...(task.model && { model: task.model }) } };
}

export function usesCommandAgent(trusted: TrustedSettings, role: string): boolean {
  return trusted.settings.agents[findAssignedAgent(trusted, role)?.name ?? '']?.type === 'command';
}

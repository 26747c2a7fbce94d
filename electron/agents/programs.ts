import { basename } from 'node:path';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import { PROGRAMS, type ProgramName } from '#shared/domain/agent-programs.ts';

/** Empty for an `acp` or `command` agent whose settings name no command. */
export function getAgentCommand(agent: AgentConfig): string[] {
  return agent.command ?? (agent.type === 'claude' || agent.type === 'codex' ? [agent.type] : []);
}

/** Which known program this is, whether it is started directly, by path or through `npx`. */
export function findAgentProgram(agent: AgentConfig): ProgramName | null {
  if (agent.type !== 'acp') return agent.type === 'command' ? null : agent.type;
  const command = getAgentCommand(agent);
  for (const [index, word] of command.entries()) {
    const [, name, packageSuffix] = /^(gemini|opencode)(-cli|-ai)?(?:@.*|\.\w+)?$/i.exec(basename(word)) ?? [];
    // After an option, a bare name is that option's value: another program's provider or model.
    if (name && (packageSuffix || !/^--?\w/.test(command[index - 1] ?? ''))) return name.toLowerCase() as ProgramName;
  }
  return null;
}

export function getLoginAdvice(agent: AgentConfig): string {
  const program = findAgentProgram(agent);
  return program ? PROGRAMS[program].login : 'Log in with that program, or give it a valid key.';
}

export function getInstallAdvice(agent: AgentConfig): string {
  const [command] = getAgentCommand(agent);
  if (command === undefined) return `An agent of type ${agent.type} needs a "command". Add one in the settings.`;
  const program = findAgentProgram(agent);
  const install = program ? `Install it with \`npm install -g ${PROGRAMS[program].package}\`` : 'Install it';
  return `${command} was not found or cannot be run. ${install}, or correct the agent's "command" in the settings.`;
}

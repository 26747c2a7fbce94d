import which from 'which';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import { PROGRAMS } from '#shared/domain/agent-programs.ts';

/** The known programs that are on the PATH, in order of preference. */
export async function detectAgents(): Promise<Record<string, AgentConfig>> {
  const programs = Object.entries(PROGRAMS);
  const paths = await Promise.all(programs.map(([name]) => which(name, { nothrow: true })));
  return Object.fromEntries(programs.filter((_, index) => paths[index]).map(([name, { config }]) => [name, config]));
}

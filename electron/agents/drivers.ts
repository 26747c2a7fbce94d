import type { AgentConfig } from '#shared/contracts/settings.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { UNKNOWN_USAGE } from '#shared/domain/usage.ts';
import type { Driver, Turn, TurnEnd, TurnResult } from './driver.ts';
import { getAgentCommand, getInstallAdvice, findAgentProgram } from './programs.ts';

const DRIVERS: Record<AgentConfig['type'], () => Promise<Driver>> = {
  claude: async () => (await import('./claude/run.ts')).runClaude,
  codex: async () => (await import('./codex/run.ts')).runCodex,
  acp: async () => (await import('./acp/run.ts')).runAcp,
  command: async () => (await import('./command.ts')).runCommand,
};

export async function runTurn(turn: Turn): Promise<TurnResult> {
  const launched = getAgentCommand(turn.agent);
  const createEmptyResult = (end: TurnEnd): TurnResult => ({
    end,
    answer: '',
    session: null,
    usage: UNKNOWN_USAGE,
    launched,
  });
  if (launched.length === 0) return createEmptyResult({ kind: 'missing', message: getInstallAdvice(turn.agent) });
  if (turn.signal.aborted) return createEmptyResult({ kind: 'aborted' });
  try {
    const driver = await DRIVERS[turn.agent.type]();
    const result = await driver(turn);
    // A request rejected by the model's server leaves the conversation as it was.
    const wasRejected = result.end.kind === 'rate_limited' || result.end.kind === 'login';
    return wasRejected ? { ...result, session: result.session ?? turn.resume?.session ?? null } : result;
  } catch (error) {
    return createEmptyResult(
      turn.signal.aborted ? { kind: 'aborted' } : { kind: 'failed', message: getErrorMessage(error) },
    );
  }
}

/** Which budgets can cap this agent. ACP leaves usage optional, so an unknown program promises nothing. */
export function reportsUsage(agent: AgentConfig): { usd: boolean; tokens: boolean } {
  const program = findAgentProgram(agent);
  return { usd: program === 'claude' || program === 'opencode', tokens: program !== null };
}

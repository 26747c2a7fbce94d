import { UNKNOWN_USAGE } from '#shared/domain/usage.ts';
import { startAgent } from './agent-process.ts';
import type { Turn, TurnResult } from './driver.ts';
import { createAnswerBuffer } from './lines.ts';
import { getAgentCommand } from './programs.ts';

/** Any program: the prompt goes to its standard input, and its standard output is the answer. */
export async function runCommand(turn: Turn): Promise<TurnResult> {
  const launched = getAgentCommand(turn.agent);
  const answer = createAnswerBuffer();
  const agent = startAgent(turn, {
    command: launched,
    env: {
      JEFE_MODEL: turn.agent.model,
      JEFE_ATTACHMENTS: turn.attachments.length > 0 ? JSON.stringify(turn.attachments) : undefined,
    },
    onLines(text) {
      answer.add(text);
      return turn.emit({ type: 'text', text });
    },
  });
  agent.stdin.end(turn.prompt);
  const end = await agent.finished;
  return { end, answer: answer.getText(), session: null, usage: UNKNOWN_USAGE, launched };
}

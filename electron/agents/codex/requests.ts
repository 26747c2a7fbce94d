import * as z from 'zod';
import type { Turn } from '../driver.ts';
import { requestPermission, type Action } from '../permissions.ts';
import { answerQuestion, questionsSchema } from '../questions.ts';
import { removeShellWrapper } from './stream.ts';

const commandSchema = z.object({
  command: z.string().nullish(),
  cwd: z.string().nullish(),
  reason: z.string().nullish(),
  networkApprovalContext: z.object({ host: z.string() }).nullish(),
});

export interface CodexRequests {
  turn: Turn;
  edits: ReadonlyMap<string, string[]>;
  /** A decision carries no text, so the user's words go to the model as a message. */
  sendMessage(text: string): Promise<unknown>;
}

function getCommandAction({
  command,
  cwd,
  reason,
  networkApprovalContext: network,
}: z.infer<typeof commandSchema>): Action {
  if (network) return { kind: 'other', description: `Connect to: ${network.host}` };
  if (!command) return { kind: 'other', description: reason ?? 'Leave the sandbox' };
  return { kind: 'run', command: removeShellWrapper(command), directory: cwd ?? undefined };
}

/** Codex asks only for what its sandbox would stop. */
export async function handleCodexRequest(
  { turn, edits, sendMessage }: CodexRequests,
  method: string,
  params: unknown,
): Promise<object | undefined> {
  async function getDecision(action: Action): Promise<'accept' | 'decline'> {
    const { allow, userMessage } = await requestPermission(turn, action);
    if (userMessage) await sendMessage(userMessage);
    return allow ? 'accept' : 'decline';
  }

  switch (method) {
    case 'item/commandExecution/requestApproval':
      return { decision: await getDecision(getCommandAction(commandSchema.parse(params))) };
    case 'item/fileChange/requestApproval': {
      const paths = edits.get(z.object({ itemId: z.string() }).parse(params).itemId);
      return { decision: paths ? await getDecision({ kind: 'edit', paths }) : 'decline' };
    }
    case 'mcpServer/elicitation/request': {
      const { serverName, message } = z.object({ serverName: z.string(), message: z.string() }).parse(params);
      const action = await getDecision({ kind: 'other', description: `${serverName}: ${message}` });
      return { action, content: action === 'accept' ? {} : null, _meta: null };
    }
    case 'item/tool/requestUserInput': {
      const answers = new Map<string, { answers: string[] }>();
      for (const question of questionsSchema.parse(params).questions) {
        answers.set(question.id, { answers: [await answerQuestion(turn, question)] });
      }
      return { answers: Object.fromEntries(answers) };
    }
  }
}

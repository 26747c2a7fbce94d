import * as z from 'zod';
import type { Turn } from '../driver.ts';
import { requestPermission, type Action } from '../permissions.ts';
import { answerQuestion, questionsSchema } from '../questions.ts';

export const toolRequestSchema = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
});

type ToolRequest = z.infer<typeof toolRequestSchema>;
type ToolDecision = { behavior: 'allow'; updatedInput: object } | { behavior: 'deny'; message: string };

const FILE_TOOLS = new Map<string, 'read' | 'edit'>([
  ['Read', 'read'],
  ['Grep', 'read'],
  ['Glob', 'read'],
  ['Edit', 'edit'],
  ['Write', 'edit'],
  ['NotebookEdit', 'edit'],
]);

function getToolAction({ tool_name: tool, input }: ToolRequest): Action {
  const kind = FILE_TOOLS.get(tool);
  const path = input.file_path ?? input.notebook_path ?? input.path;
  if (kind && typeof path === 'string') return { kind, paths: [path] };
  if (['Bash', 'PowerShell'].includes(tool) && typeof input.command === 'string') {
    return { kind: 'run', command: input.command };
  }
  return {
    kind: 'other',
    description: `Use ${tool}: ${tool === 'WebFetch' ? String(input.url) : JSON.stringify(input)}`,
  };
}

/** Claude Code asks its questions through the permission prompt too, and takes the answers as the tool's input. */
export async function decideToolRequest(
  turn: Turn,
  request: ToolRequest,
  sendMessage: (text: string) => void,
): Promise<ToolDecision> {
  if (request.tool_name === 'AskUserQuestion') {
    const answers = new Map<string, string>();
    for (const question of questionsSchema.parse(request.input).questions) {
      answers.set(question.question, await answerQuestion(turn, question));
    }
    return { behavior: 'allow', updatedInput: { ...request.input, answers: Object.fromEntries(answers) } };
  }
  const { allow, denialMessage, userMessage } = await requestPermission(turn, getToolAction(request));
  if (allow && userMessage) sendMessage(userMessage);
  return allow ? { behavior: 'allow', updatedInput: request.input } : { behavior: 'deny', message: denialMessage };
}

import * as z from 'zod';
import type { Turn } from './driver.ts';

const questionSchema = z.object({
  id: z.string().default(''),
  question: z.string(),
  options: z.array(z.object({ label: z.string() })).nullish(),
});
type Question = z.infer<typeof questionSchema>;

/** Claude Code and Codex put their questions in the same form. */
export const questionsSchema = z.object({ questions: z.array(questionSchema) });

export async function answerQuestion(turn: Turn, { question, options }: Question): Promise<string> {
  const answer = await turn.requestUserInput({
    kind: 'question',
    text: question,
    choices: options?.map(({ label }) => label),
  });
  return answer.text ?? '';
}

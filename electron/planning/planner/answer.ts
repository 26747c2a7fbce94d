import { isReadOnly, type OrchestrationPlan } from '#shared/contracts/plan.ts';
import { isRecord } from '#shared/contracts/shape.ts';
import type { Violation } from '#shared/contracts/violations.ts';
import { UserError } from '#shared/util/errors.ts';
import { listJsonBlocks } from '#electron/platform/text/fences.ts';
import { parseBareJson } from '#electron/platform/text/json.ts';
import { normalizeText } from '#electron/platform/text/text-files.ts';
import { normalizeGlob } from '#shared/util/globs.ts';

const MAX_QUESTION_LENGTH = 2_000;

export type PlannerAnswer = { tasks: unknown } | { question: string } | { error: string };

/** Only the tasks are taken: a plan's target, and whether it is reviewed, is not a model's to choose. */
export function readPlannerAnswer(answer: string): PlannerAnswer {
  const text = normalizeText(answer).trim();
  const blocks = listJsonBlocks(text).map((block) => block.text);
  const json = blocks.findLast((block) => block.includes('"tasks"')) ?? (/^[[{]/.test(text) ? text : undefined);
  const question = /^[ #>*_]*QUESTION[*_]*:[*_]*([^]+)/im.exec(text)?.[1]?.trim();
  if (json === undefined && question) return { question: question.slice(0, MAX_QUESTION_LENGTH) };
  const source = json ?? blocks.at(-1);
  if (source === undefined) return { error: 'the answer contains no JSON block with the tasks' };
  try {
    const value = parseBareJson(source, 'the JSON block');
    return { tasks: isRecord(value) ? value.tasks : value };
  } catch (error) {
    if (error instanceof UserError) return { error: error.message };
    throw error;
  }
}

const coversEverything = (glob: string): boolean => /^\*\*(\/\*{1,2})*$/.test(normalizeGlob(glob));

/** What the contract leaves optional, a planner must give for every task that writes. */
export function findMissingBounds({ tasks }: OrchestrationPlan): Violation[] {
  return tasks.flatMap((task, index) => {
    const messagesByField = {
      files:
        (!task.files?.some((glob) => !glob.startsWith('!')) || task.files.some(coversEverything)) &&
        'must name the files or directories that the task may change',
      acceptance: !task.acceptance?.length && 'must say what is true when the task is done',
      verify: !task.verify?.trim() && 'must be a command that proves the task done',
    };
    return Object.entries(isReadOnly(task) ? {} : messagesByField).flatMap(([field, message]) =>
      typeof message === 'string' ? { path: `tasks[${index}].${field}`, message } : [],
    );
  });
}

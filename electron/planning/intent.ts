import type { Intent } from '#shared/domain/planning.ts';
import { countRequests, findQuestionWord } from './request.ts';
import { splitWords } from '#shared/util/words.ts';

const MAX_TRIVIAL_WORD_COUNT = 30;

const BROAD =
  /\b(all|every|everywhere|entire|whole|across|throughout|migrate|redesign|rewrite|overhaul|architecture|end[- ]to[- ]end|from scratch|with (?:unit )?(?:tests|docs|documentation)|plan)\b/i;
const SMALL =
  /\b(typos?|spelling|rename|bump|comment|docstring|wording|whitespace|unused|one[- ]line|off[- ]by[- ]one)\b|^\W*(fix|correct)\b/i;
/** A name such as Node.js is a product and not a file. */
const FILE =
  /(?<![\w./-])(?!(?:node|next|nuxt|vue|react|express|three)\.js\b)(?:[\w./-]{2,}\.[a-z]{1,5}|readme|changelog)\b(?!\.\w)/gi;

/** Whether a goal is one task as it stands. In doubt it is not, since a plan may still come back with one task. */
export function classifyIntent(goal: string): Intent {
  const createPlanIntent = (reason: string): Intent => ({
    trivial: false,
    reason: `The goal needs a plan: ${reason}.`,
  });
  const createTrivialIntent = (reason: string): Intent => ({
    trivial: true,
    reason: `The goal is trivial, so it is one task: ${reason}.`,
  });

  const words = splitWords(goal).length;
  if (words > MAX_TRIVIAL_WORD_COUNT) return createPlanIntent(`it takes ${words} words to say`);
  const requests = countRequests(goal);
  if (requests > 1) return createPlanIntent(`it has ${requests} parts`);
  if (findQuestionWord(goal)) return createTrivialIntent('it is a single question');
  const broad = BROAD.exec(goal)?.[0];
  if (broad) return createPlanIntent(`"${broad}" suggests wide work`);
  const files = [...new Set(goal.match(FILE))];
  if (files.length > 2) return createPlanIntent(`it names ${files.length} files`);
  const small = SMALL.exec(goal)?.slice(1).find(Boolean);
  if (small) return createTrivialIntent(`"${small}" marks one small change`);
  if (files.length === 1) return createTrivialIntent(`it asks for one thing in ${files[0]}`);
  return createPlanIntent('nothing shows that it is small or confined to one file');
}

/** What the wording of a task asks for, apart from its subject. English only: other text reads as neither. */

const CHANGE_VERBS = `add adjust allow avoid backport build bump change clean configure convert correct create delete
  deprecate disable document drop edit enable exclude expose extend extract fix handle harden implement improve increase
  install integrate introduce make merge migrate mitigate modify move optimise optimize patch port prevent prune reduce
  refactor remediate remove rename repair replace resolve restore revert rewrite sanitise sanitize simplify speed split
  stop support switch tidy update upgrade use write`
  .split(/\s+/)
  .join('|');

const LEAD_IN = `(?:(?:please|also|then|now|just|let's|(?:can|could) you|(?:we |you |i )?(?:need to|want to|should|must)) ){0,3}`;
/** "Write a report" asks for no change to the repository. */
const A_REPORT = ` (?:up |me )?(?:an? |the )?(?:\\w+ )?(?:plan|roadmap|report|review|critique|comparison|analysis|assessment)(?:$|[.,:]| (?:for|of|on|about|to|that|comparing)\\b)`;
const NOT_A_REPORT = `(?!${A_REPORT})`;

const OPENS_WITH_CHANGE = new RegExp(
  `(?:^\\W{0,4}|[.:;!?\\]] | - |\\n\\W{0,4})${LEAD_IN}(${CHANGE_VERBS})\\b${NOT_A_REPORT}`,
);
/** After "and", most of these verbs could be nouns ("build and update times"), so an object must follow. */
const CONTINUES_WITH_CHANGE = new RegExp(
  `(?:,| and| then) (fix|implement|refactor|(?:${CHANGE_VERBS})(?= (?:an?|the|it|them|any|all|every|what)\\b))\\b${NOT_A_REPORT}`,
);
const REPORTS_A_DEFECT = /\b(crashes|fails|hangs|throws|broken|(?:doesn't|does not|not) work(?:ing)?|be fixed)\b/;
const ASKS_TO_INVESTIGATE =
  /^\W*(?:please )?(investigate|find|locate|research|audit|analy[sz]e|evaluate|assess|compare|review|check|explore|describe|look|decide|read|summari[sz]e|transcribe|verify|confirm|plan|break down|decompose)\b/;
const ASKS_FOR_A_REPORT = new RegExp(`\\b(?:make|write|draft|create|draw|need|want)${A_REPORT}`);
const IS_QUESTION = /^\W*(?:(?:find|figure|work) (?:out )?)?(where|what|which|why|how)\b/;

const normalizeRequest = (text: string): string =>
  text
    .trim()
    .toLowerCase()
    .replace(/[^\S\n]+/g, ' ');

/** The word that opens a question about the code. */
export function findQuestionWord(text: string): string | undefined {
  return IS_QUESTION.exec(normalizeRequest(text))?.[1];
}

/** Whether the text asks for an answer, as against merely naming a subject. */
export function isInquiry(text: string): boolean {
  const lower = normalizeRequest(text);
  return (
    lower.endsWith('?') || [IS_QUESTION, ASKS_TO_INVESTIGATE, ASKS_FOR_A_REPORT].some((pattern) => pattern.test(lower))
  );
}

/** The word by which a sentence asks for a change. */
export function findChangeWord(text: string): string | undefined {
  const lower = normalizeRequest(text);
  const asked = (OPENS_WITH_CHANGE.exec(lower) ?? CONTINUES_WITH_CHANGE.exec(lower))?.[1];
  if (asked || ASKS_TO_INVESTIGATE.test(lower) || IS_QUESTION.test(lower)) return asked;
  return REPORTS_A_DEFECT.exec(lower)?.[1];
}

const NEXT_CLAUSE = new RegExp(`(?:,| and| then| plus) (?:${CHANGE_VERBS}|test)\\b|[.;!?] (?=\\S)|\\n(?= ?\\S)`, 'g');

/** How many sentences, lines and commanding clauses the text has. */
export function countRequests(text: string): number {
  return 1 + (normalizeRequest(text).match(NEXT_CLAUSE)?.length ?? 0);
}

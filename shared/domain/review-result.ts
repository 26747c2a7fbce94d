import type { ReviewResult } from './planning.ts';

const MAX_BLOCKER_COUNT = 3;
const MAX_TEXT_LENGTH = 2_000;

export const VERDICT_FORMAT = `Give your reasons in a few sentences, then end with your verdict in one of two forms.
If nothing must change, end with the line "VERDICT: OKAY".
Otherwise write the line "VERDICT: BLOCKERS", and under it a list of one to three blockers, each starting with "- " and
saying what is wrong, where, and what would fix it. A matter of taste is not a blocker.`;

const VERDICT_LINE = /^[\s#>*_`"]*(verdict[\s*_]*:[\s*_`]*)?(okay|ok|blockers?)\b[*_`".!]*(.*)$/i;
const LIST_MARKER = /^(?:[-*•]|\d+[.)])\s+/;
const NONE = /^none\.?$/i;

function readVerdictLine(line: string): { okay: boolean; labelled: boolean; rest: string } | null {
  const [, label, word, rest = ''] = VERDICT_LINE.exec(line.slice(0, MAX_TEXT_LENGTH)) ?? [];
  if (word === undefined) return null;
  const okay = /^ok/i.test(word);
  // Without its label, only a line that says nothing else counts: "Okay, let me look" is no verdict.
  if (!label && !(okay ? /^\s*$/ : /^\s*(:|$)/).test(rest)) return null;
  return { okay, labelled: Boolean(label), rest: rest.replace(/^[\s:*_–—-]+/, '').trim() };
}

function parseListItems(lines: readonly string[]): string[] {
  const items: string[] = [];
  for (const line of lines) {
    const text = line.trim();
    const continues = items.length > 0 && (/^\s{2}/.test(line) || !LIST_MARKER.test(text));
    if (text === '' || text.startsWith('```')) continue;
    items.push(continues ? `${items.pop()} ${text}` : text.replace(LIST_MARKER, ''));
  }
  return items.filter((item) => !NONE.test(item));
}

/** Returns null when the answer contains no verdict, which must never be taken for okay. */
export function parseReviewResult(answer: string): ReviewResult | null {
  const lines = answer.split(/\r\n?|\n/);
  const verdicts = lines.map(readVerdictLine);
  const labelled = verdicts.findLastIndex((verdict) => verdict?.labelled);
  // Without a label, a stray "OK" must not cancel a list of blockers.
  const listed = verdicts.findLastIndex((verdict) => verdict && !verdict.okay && !NONE.test(verdict.rest));
  const at = [labelled, listed].find((index) => index >= 0) ?? verdicts.findLastIndex((verdict) => verdict?.okay);
  const verdict = verdicts[at];
  if (!verdict) return null;
  const after = [verdict.rest, ...lines.slice(at + 1)];
  const blockers = verdict.okay ? [] : parseListItems(after).slice(0, MAX_BLOCKER_COUNT);
  if (!verdict.okay && blockers.length === 0) return null;
  const reasons = [...lines.slice(0, at), ...(verdict.okay ? after : [])].join('\n').trim();
  return {
    blockers: blockers.map((blocker) => blocker.slice(0, MAX_TEXT_LENGTH)),
    summary: (reasons || blockers[0] || 'Okay.').slice(0, MAX_TEXT_LENGTH),
  };
}

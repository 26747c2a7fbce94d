import { distance } from 'fastest-levenshtein';
import { COMMON_TERMS, type Wording } from './terms.ts';

/** Signs that two tasks are different work, however many words they share. */

const isTypo = (a: string, b: string): boolean => /^\p{L}{5,32}$/u.test(a) && !/\d/.test(b) && distance(a, b) === 1;

/** One sentence with another name put in: "Add the login page" and "Add the signup page". */
export function areSiblings(a: Wording, b: Wording): boolean {
  if (a.sequence.length !== b.sequence.length) return false;
  let differing = 0;
  let hasSlot = false;
  for (const [position, term] of a.sequence.entries()) {
    const other = b.sequence[position] ?? '';
    if (term === other) continue;
    if (++differing > a.sequence.length / 2) return false;
    const isRewording = (COMMON_TERMS.has(term) && COMMON_TERMS.has(other)) || isTypo(term, other);
    hasSlot ||= !isRewording && !b.terms.has(term) && !a.terms.has(other);
  }
  return hasSlot;
}

function findSecondaryWorkTerm({ sequence }: Wording): string | undefined {
  const [verb] = sequence;
  if (verb === 'document') return verb;
  return verb === 'add' ? sequence.slice(1, 3).find((term) => term === 'test' || term === 'document') : undefined;
}

const isUndoing = (a: Wording, b: Wording): boolean => a.sequence[0] === 'add' && b.sequence[0] === 'remov';

/** Building a thing, testing it, documenting it and removing it are four tasks. */
export function differInKind(a: Wording, b: Wording): boolean {
  const lacks = (wording: Wording, term: string | undefined): boolean => term !== undefined && !wording.terms.has(term);
  return lacks(a, findSecondaryWorkTerm(b)) || lacks(b, findSecondaryWorkTerm(a)) || isUndoing(a, b) || isUndoing(b, a);
}

const ACCENTS = /[\u0300-\u036f]/g;
/** These scripts put no space between words, so each of their characters counts as one. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

/**
 * A text's distinct words, without case or accents. Events and queries both go through it, so they always agree; and
 * nothing that comes out is an operator of the full-text index.
 */
export function tokenizeText(text: string): string[] {
  const folded = text.normalize('NFKD').toLowerCase().replace(ACCENTS, '').replaceAll('ς', 'σ');
  return [...new Set(folded.replace(UNSPACED, ' $& ').match(WORD))];
}

/**
 * A filter's value as one token of the full-text index. The index then intersects filters and words by itself, which
 * is quick however common each one is; a table index beside it would be quick only for rare ones. The first character
 * is one that no word begins with, so that no search for a word meets it.
 */
export function createTag(kind: 'topic' | 'plan' | 'task' | 'role', value: string | undefined): string {
  return value === undefined ? '' : `§${kind}${Buffer.from(value).toString('hex')}`;
}

export const EVENTS_PER_PARTITION = 20_000;

/**
 * To match a prefix, SQLite loads every occurrence. So the index is partitioned by age, through FTS's language id, and
 * a search reads only the partitions that it needs to fill its page.
 */
export function getPartition(seq: number): number {
  return Math.floor(seq / EVENTS_PER_PARTITION);
}

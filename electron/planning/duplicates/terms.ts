import { isStopWord, splitIdentifier, splitWords, stemWord } from '#shared/util/words.ts';

/** Words that any backlog uses for the same thing. The first of each line stands for the rest. */
const SYNONYMS = [
  'add implement create introduce provide write',
  'remove delete drop',
  'update upgrade bump',
  'fix repair resolve correct mend',
  'bug error issue problem fault defect',
  'fail failure broken',
  'document docs doc',
  'config configuration settings',
  'endpoint route',
  'page screen',
  'function method',
  'directory folder dir',
  'auth authentication',
].map((line) => line.split(' ').map(stemWord));

const CANONICAL_TERMS = new Map(SYNONYMS.flatMap((stems) => stems.map((word) => [word, stems[0] ?? word])));

/** Common in any backlog, which a backlog of five tasks is too small to show. */
export const COMMON_TERMS = new Set(
  'add remove update fix bug fail make build use support improve change allow handle new file code function'
    .split(' ')
    .map(stemWord),
);

/** What a task's text is compared by. */
export interface Wording {
  /** The terms of its words, in order. */
  sequence: string[];
  /** Each term once, with the parts of identifiers too. */
  terms: Set<string>;
}

function normalizeTerm(word: string): string {
  const stemmed = stemWord(word);
  return CANONICAL_TERMS.get(stemmed) ?? stemmed;
}

/** A stop word still tells tasks apart where it is a name, as in "module A" or "a.txt". */
function isName(word: string, index: number, words: readonly string[]): boolean {
  return word.length === 1 && index > 0 && (word !== word.toLowerCase() || index === words.length - 1);
}

const FILE_NAME = /(?<![\p{L}\p{N}])\p{L}(?=\.\p{L}{1,4}\b)/gu;

export function parseWording(text: string): Wording {
  const words = splitWords(text.replace(FILE_NAME, (letter) => letter.toUpperCase())).filter(
    (word, index, all) => !isStopWord(word) || isName(word, index, all),
  );
  const sequence = words.map(normalizeTerm);
  const terms = new Set(sequence);
  for (const word of words) {
    const parts = splitIdentifier(word);
    if (parts.length > 1) for (const part of parts) if (!isStopWord(part)) terms.add(normalizeTerm(part));
  }
  return { sequence, terms };
}

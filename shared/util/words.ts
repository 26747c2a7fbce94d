import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does
  each for from had has have he her his how i if in into is it its may me might must my of on onto or our over please
  s shall she should so some such t than that the their them then there these they this those to too under up upon us
  very via was we were what when where which while who why will with would you your`.split(/\s+/),
);

/** No real word is longer, and the stemmer's patterns slow down on long runs of letters. */
const MAX_STEMMED_LENGTH = 32;

/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
let segmenter: Intl.Segmenter | undefined;

const stems = new LRUCache<string, string>({ max: 20_000, memoMethod: (word) => stemmer(word) });

export function stemWord(word: string): string {
  const lower = word.toLowerCase();
  return lower.length > MAX_STEMMED_LENGTH ? lower : (stems.get(lower) ?? stems.memo(lower));
}

/** The words as written. A version such as 3.2.1 stays whole. */
export function splitWords(text: string): string[] {
  const normal = text.normalize('NFKC');
  const words = normal.match(/\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}]+/gu) ?? [];
  if (!UNSPACED.test(normal)) return words;
  return words.flatMap((word) => {
    if (!UNSPACED.test(word)) return word;
    segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
    return Array.from(segmenter.segment(word), ({ segment }) => segment);
  });
}

/** `parseHTTPHeader` gives parse, HTTP and Header. */
export function splitIdentifier(word: string): string[] {
  if (word === word.toLowerCase()) return [word];
  return word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u);
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase());
}

/** The stems of the words that carry meaning, in order, with identifiers split. */
export function listContentWords(text: string): string[] {
  return splitWords(text)
    .flatMap(splitIdentifier)
    .filter((word) => !isStopWord(word))
    .map(stemWord);
}

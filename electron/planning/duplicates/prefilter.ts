import { Subsequences } from './subsequence.ts';

// Difflib's matches form a common subsequence, so the longest common subsequence bounds them, and the characters that
// both texts contain bound that.

/** A page takes a few milliseconds to filter at most, and a search can pause between two. */
const PAGE_SYMBOLS = 16 * 1024;
const PAGE_TEXTS = 512;
/** A text's 32 counts of characters, a byte each, compared four at a time. */
const COUNT_WORDS = 8;
const MAX_CHARACTER_COUNT = 127;
/** Past this many pairs of characters, the subsequence costs more than the ratio that it would save. */
const MAX_CELL_COUNT = 25_000_000;

interface Page {
  /** The index of its first text. */
  first: number;
  /** Where each text ends in `symbols`. */
  ends: number[];
  symbols: Uint8Array;
  counts: Int32Array;
}

export interface PrefilterMatch {
  entryIndex: number;
  /** The ratio is no higher. */
  bound: number;
}

function createPage(first: number, texts: number, symbols: number): Page {
  return { first, ends: [], symbols: new Uint8Array(symbols), counts: new Int32Array(texts * COUNT_WORDS) };
}

/** Folds each code point to a byte, which can only add matches, so the bounds hold. */
function append({ ends, symbols, counts }: Page, text: string): void {
  const bins = new Uint8Array(counts.buffer, ends.length * COUNT_WORDS * 4, COUNT_WORDS * 4);
  let end = ends.at(-1) ?? 0;
  for (let position = 0; position < text.length; position++) {
    const point = text.codePointAt(position)!;
    if (point > 0xffff) position++;
    const symbol = point < 128 ? point : 128 + (point % 127);
    symbols[end++] = symbol;
    // Each letter has a count of its own, and digits and signs share those left over.
    const bin = symbol >= 96 || symbol === 32 ? symbol % bins.length : 27 + (symbol % 5);
    bins[bin] = Math.min(bins[bin]! + 1, MAX_CHARACTER_COUNT);
  }
  ends.push(end);
}

/** Texts, packed so that nearly all of those that cannot be similar to a query are ruled out at little cost. */
export class Prefilter {
  readonly pages: Page[] = [];
  #size = 0;

  add(text: string): void {
    let page = this.pages.at(-1);
    if (!page || page.ends.length === PAGE_TEXTS || (page.ends.at(-1) ?? 0) + text.length > page.symbols.length) {
      this.pages.push((page = createPage(this.#size, PAGE_TEXTS, Math.max(PAGE_SYMBOLS, text.length))));
    }
    append(page, text);
    this.#size++;
  }
}

/** How many of the query's characters the text at `index` lacks, at least. */
function countMissingCharacters(own: Int32Array, counts: Int32Array, index: number): number {
  let sums = 0;
  for (let word = 0; word < COUNT_WORDS; word++) {
    // A byte keeps its top bit exactly where the query has at least as many.
    const differences = ((own[word]! | 0x80808080) - counts[index * COUNT_WORDS + word]!) | 0;
    const tops = differences & 0x80808080;
    const surplus = differences & (tops - (tops >>> 7));
    sums += (surplus & 0x00ff00ff) + ((surplus >>> 8) & 0x00ff00ff);
  }
  return (sums & 0xffff) + (sums >>> 16);
}

export class PrefilterQuery {
  readonly #own: Page;
  readonly #length: number;
  readonly #subsequences: Subsequences;

  constructor(text: string) {
    append((this.#own = createPage(0, 1, text.length)), text);
    this.#length = this.#own.ends[0]!;
    this.#subsequences = new Subsequences(this.#own.symbols.subarray(0, this.#length));
  }

  /** The texts of a page whose ratio with the query could be `minRatio` or more. None is wrongly left out. */
  filterPage({ first, ends, symbols, counts }: Page, minRatio: number): PrefilterMatch[] {
    const own = this.#length;
    const matches: PrefilterMatch[] = [];
    for (let index = 0, start = 0; index < ends.length; start = ends[index++]!) {
      const length = ends[index]! - start;
      const needed = Math.ceil((minRatio * (own + length)) / 2 - 1e-9);
      let bound = Math.min(own, length);
      if (bound >= needed) bound = Math.min(bound, own - countMissingCharacters(this.#own.counts, counts, index));
      if (bound >= needed && own * length <= MAX_CELL_COUNT) {
        bound = this.#subsequences.getLongestLength(symbols, start, start + length, needed);
      }
      if (bound >= needed)
        matches.push({ entryIndex: first + index, bound: own + length ? (2 * bound) / (own + length) : 1 });
    }
    return matches;
  }
}

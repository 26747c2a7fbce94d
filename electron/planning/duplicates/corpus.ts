import { Prefilter } from './prefilter.ts';
import { parseWording, type Wording } from './terms.ts';

export interface ComparableTask {
  description: string;
  /** Its creation order: a later task has a higher number. */
  order: number;
  files?: readonly string[] | null;
  readOnly?: boolean;
}

/** A task, prepared once for any number of comparisons. */
export interface Entry<Item extends ComparableTask> extends Wording {
  item: Item;
  lowerCased: string;
  removed: boolean;
}

export function createEntry<Item extends ComparableTask>(item: Item): Entry<Item> {
  const { sequence, terms } = parseWording(item.description);
  return { item, lowerCased: item.description.toLowerCase(), sequence, terms, removed: false };
}

/** A term, and the entries of one corpus that contain it. */
export interface Posting {
  term: string;
  entryIndexes: number[];
  /** How many of them have not been removed. */
  count: number;
  /** The term's weight, and the weigher that gave it. Looking it up by name for each entry would be most of a search. */
  weight: number;
  weigher: unknown;
}

/** Tasks that new ones are compared with. Entries keep their indexes, so a search can pause while others are added. */
export class Corpus<Item extends ComparableTask> {
  readonly entries: Entry<Item>[] = [];
  /** For each entry, its terms, those that were rarest when it was added first. */
  readonly postingsByEntry: Posting[][] = [];
  readonly prefilter = new Prefilter();
  /** How many entries have not been removed. */
  size = 0;
  readonly #postings = new Map<string, Posting>();

  add(entry: Entry<Item>): void {
    const postings = Array.from(entry.terms, (term) => {
      let posting = this.#postings.get(term);
      if (!posting)
        this.#postings.set(term, (posting = { term, entryIndexes: [], count: 0, weight: 0, weigher: null }));
      posting.entryIndexes.push(this.entries.length);
      posting.count++;
      return posting;
    });
    this.postingsByEntry.push(postings.sort((a, b) => a.count - b.count));
    this.entries.push(entry);
    this.prefilter.add(entry.lowerCased);
    this.size++;
  }

  remove(entry: Entry<Item>): void {
    for (const term of entry.terms) this.#postings.get(term)!.count--;
    entry.removed = true;
    this.size--;
  }

  findPosting(term: string): Posting | undefined {
    return this.#postings.get(term);
  }
}

export interface Search<Item extends ComparableTask> {
  corpora: readonly Corpus<Item>[];
  /** Whether a task may be reported. */
  accepts?: (item: Item) => boolean;
}

export function isCandidate<Item extends ComparableTask>(entry: Entry<Item>, { accepts }: Search<Item>): boolean {
  return !entry.removed && (accepts?.(entry.item) ?? true);
}

import type { InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import { isCandidate, type Corpus, type Entry, type Posting, type Search, type ComparableTask } from './corpus.ts';
import { COMMON_TERMS } from './terms.ts';

const MIN_COSINE = 0.35;

/** Rarity is computed as if 100 more tasks were known, so that a handful cannot make their shared words look common. */
const PRIOR = { tasks: 100, withCommonTerm: 20, withOtherTerm: 2 };
/** Two reports of one thing often name different versions of it. */
const NUMBER_WEIGHT = 0.4;

const ENTRIES_PER_YIELD = 4_096;

export interface ScoredEntry<Item extends ComparableTask> {
  entry: Entry<Item>;
  score: number;
}

type Weigher = (term: string) => number;

/** Each term's squared inverse document frequency. */
function createWeigher<Item extends ComparableTask>(corpora: readonly Corpus<Item>[]): Weigher {
  const tasks = corpora.reduce((sum, corpus) => sum + corpus.size, PRIOR.tasks);
  return (term) => {
    let documentCount = COMMON_TERMS.has(term) ? PRIOR.withCommonTerm : PRIOR.withOtherTerm;
    for (const corpus of corpora) documentCount += corpus.findPosting(term)?.count ?? 0;
    const rarity = Math.log(1 + tasks / documentCount);
    return rarity * rarity * (/^[\d.]+$/.test(term) ? NUMBER_WEIGHT : 1);
  };
}

/** The terms' total weight, or Infinity as soon as that is over `limit`. */
function sumWeights(limit: number, postings: readonly Posting[], weigher: Weigher): number {
  let total = 0;
  for (const posting of postings) {
    if (posting.weigher !== weigher) {
      posting.weigher = weigher;
      posting.weight = weigher(posting.term);
    }
    total += posting.weight;
    if (total > limit) return Infinity;
  }
  return total;
}

/** For each entry, the weight of the terms that it shares with the query. */
function computeSharedWeights(
  query: Entry<ComparableTask>,
  corpus: Corpus<ComparableTask>,
  weigher: Weigher,
): Float64Array {
  const shared = new Float64Array(corpus.entries.length);
  for (const term of query.terms) {
    const weight = weigher(term);
    for (const entryIndex of corpus.findPosting(term)?.entryIndexes ?? []) shared[entryIndex]! += weight;
  }
  return shared;
}

/** The entries whose TF-IDF cosine with the query is 0.35 or more. */
export function* findCosineMatches<Item extends ComparableTask>(
  query: Entry<Item>,
  search: Search<Item>,
): InterruptibleWork<ScoredEntry<Item>[]> {
  const weigher = createWeigher(search.corpora);
  const own = [...query.terms].reduce((sum, term) => sum + weigher(term), 0);
  // The cosine is at most the root of the share of the query's weight that is matched.
  const minSharedWeight = own * MIN_COSINE ** 2;
  const matches: ScoredEntry<Item>[] = [];
  const collect = (corpus: Corpus<Item>, shared: Float64Array, start: number, end: number): void => {
    for (let entryIndex = start; entryIndex < end; entryIndex++) {
      const weight = shared[entryIndex]!;
      if (weight <= minSharedWeight) continue;
      const total = sumWeights((weight * weight) / minSharedWeight, corpus.postingsByEntry[entryIndex]!, weigher);
      const entry = corpus.entries[entryIndex]!;
      if (total < Infinity && isCandidate(entry, search))
        matches.push({ entry, score: weight / Math.sqrt(own * total) });
    }
  };
  for (const corpus of search.corpora) {
    const shared = computeSharedWeights(query, corpus, weigher);
    for (let start = 0; start < shared.length; start += ENTRIES_PER_YIELD) {
      collect(corpus, shared, start, Math.min(start + ENTRIES_PER_YIELD, shared.length));
      yield;
    }
  }
  return matches;
}

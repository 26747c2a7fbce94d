import type { InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import { isCandidate, type Entry, type Search, type ComparableTask } from './corpus.ts';
import { createRatioCalculator } from './ratio.ts';
import { PrefilterQuery } from './prefilter.ts';

const SIMILAR_RATIO = 0.55;

export interface Rated<Item extends ComparableTask> {
  entry: Entry<Item>;
  ratio: number;
}

/** The `limit` best entries with a difflib ratio of 0.55 or more; of two that are equal, the earlier. */
export function* findSimilarEntries<Item extends ComparableTask>(
  query: Entry<Item>,
  search: Search<Item>,
  limit: number,
): InterruptibleWork<Rated<Item>[]> {
  const computeRatio = createRatioCalculator(query.lowerCased);
  const prefilterQuery = new PrefilterQuery(query.lowerCased);
  const byRatio = (a: Rated<Item>, b: Rated<Item>): number => b.ratio - a.ratio;
  const found: Rated<Item>[] = [];
  let minRatio = SIMILAR_RATIO;
  for (const { entries, prefilter } of search.corpora) {
    for (const page of prefilter.pages) {
      for (const { entryIndex, bound } of prefilterQuery.filterPage(page, minRatio)) {
        const entry = entries[entryIndex]!;
        if (bound < minRatio || !isCandidate(entry, search)) continue;
        const ratio = yield* computeRatio(entry.lowerCased);
        if (ratio < minRatio || found.push({ entry, ratio }) < limit) continue;
        // With enough found, only a better one matters, and the bounds rule out far more.
        found.sort(byRatio).length = limit;
        minRatio = (found.at(-1)?.ratio ?? 1) + 1e-7;
      }
      yield;
    }
  }
  return found.sort(byRatio);
}

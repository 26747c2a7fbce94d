import type { DuplicateMatch } from '#shared/domain/planning.ts';
import type { InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import type { Entry, Search, ComparableTask } from './corpus.ts';
import { findLikelyDuplicates } from './likely.ts';
import { createRatioCalculator } from './ratio.ts';
import { findSimilarEntries } from './similar.ts';

export interface Duplicate<Item extends ComparableTask> extends Pick<DuplicateMatch, 'level' | 'ratio'> {
  item: Item;
}

/** The likely duplicates, then up to `maxSimilarCount` others that are similar, best first. No task is listed twice. */
export function* findDuplicates<Item extends ComparableTask>(
  query: Entry<Item>,
  search: Search<Item>,
  maxSimilarCount: number,
): InterruptibleWork<Duplicate<Item>[]> {
  const likely = yield* findLikelyDuplicates(query, search);
  const found: Duplicate<Item>[] = [];
  for (const { item, lowerCased } of likely) {
    found.push({ item, level: 'likely', ratio: yield* createRatioCalculator(query.lowerCased)(lowerCased) });
  }
  if (maxSimilarCount === 0) return found;
  const similar = yield* findSimilarEntries(query, search, maxSimilarCount + likely.length);
  const others = similar.filter(({ entry }) => !likely.includes(entry)).slice(0, maxSimilarCount);
  return [...found, ...others.map(({ entry, ratio }) => ({ item: entry.item, level: 'similar' as const, ratio }))];
}

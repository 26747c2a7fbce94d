import { findOverlappingGlobs } from '#shared/util/glob-overlap.ts';
import type { InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import type { Entry, Search, ComparableTask } from './corpus.ts';
import { areSiblings, differInKind } from './distinctions.ts';
import { findCosineMatches, type ScoredEntry } from './cosine-search.ts';

const MAX_LIKELY_COUNT = 3;
const LIKELY_SCORE = 0.47;

/** An old task loses up to this share of its score, and half of that at `HALF_AGE` tasks ago. */
const MAX_AGE_PENALTY = 0.3;
const HALF_AGE = 300;
/** Text that resembles many tasks follows a template. Each doubling of the match count costs this share. */
const MATCH_COUNT_PENALTY = 0.1;
const SHARED_FILES_GAIN = 1.25;

const CANDIDATES_PER_YIELD = 256;

function computeScore(
  query: Entry<ComparableTask>,
  { entry, score: cosine }: ScoredEntry<ComparableTask>,
  matchCount: number,
): number {
  const [task, other] = [query.item, entry.item];
  if (Boolean(task.readOnly) !== Boolean(other.readOnly)) return 0;
  const age = Math.max(task.order - other.order, 0);
  const recency = 1 - (MAX_AGE_PENALTY * age) / (age + HALF_AGE);
  // Identical terms are a duplicate regardless of age and match count.
  const score = cosine > 0.999 ? 1 + recency : (cosine * recency) / (1 + MATCH_COUNT_PENALTY * Math.log2(matchCount));
  if (score * SHARED_FILES_GAIN < LIKELY_SCORE || areSiblings(query, entry) || differInKind(query, entry)) return 0;
  if (!task.files?.length || !other.files?.length) return score;
  return findOverlappingGlobs(task.files, other.files) ? score * SHARED_FILES_GAIN : 0;
}

/** At most three tasks that the query probably duplicates, the most probable first. */
export function* findLikelyDuplicates<Item extends ComparableTask>(
  query: Entry<Item>,
  search: Search<Item>,
): InterruptibleWork<Entry<Item>[]> {
  const matches = yield* findCosineMatches(query, search);
  const likely: ScoredEntry<Item>[] = [];
  for (const [count, candidate] of matches.entries()) {
    if (count % CANDIDATES_PER_YIELD === 0) yield;
    const score = computeScore(query, candidate, matches.length);
    if (score >= LIKELY_SCORE) likely.push({ entry: candidate.entry, score });
  }
  likely.sort((a, b) => b.score - a.score);
  return likely.slice(0, MAX_LIKELY_COUNT).map(({ entry }) => entry);
}

import { LRUCache } from 'lru-cache';
import type { Change } from '#shared/domain/change.ts';
import { loadIncludedSecrets } from '#electron/workspaces/included-files.ts';
import { readDiff, type Diff } from './file-diffs.ts';
import { DIFF_LIMITS } from './limits.ts';

/** The approximate memory overhead of one string. */
const LINE_OVERHEAD_BYTES = 48;
const estimateSize = (characters: number, lines: number): number => characters + (lines + 1) * LINE_OVERHEAD_BYTES;

/** Two commits always differ in the same way, so an entry is never stale; it expires only to free memory. */
const diffs = new LRUCache<string, Diff, { root: string; change: Change }>({
  max: 16,
  maxSize: estimateSize(DIFF_LIMITS.characters, DIFF_LIMITS.lines),
  sizeCalculation: (diff) => estimateSize(diff.characters, diff.lines.length),
  ttl: 10 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context }) => readDiff(context.root, context.change),
});

/** Also loads the secret values that the caller needs to mask the diff. */
export async function openDiff(root: string, change: Change): Promise<Diff> {
  await loadIncludedSecrets(root);
  return diffs.forceFetch(`${change.base} ${change.head} ${root}`, { context: { root, change } });
}

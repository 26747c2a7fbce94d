import { LRUCache } from 'lru-cache';
import type { ChangeView } from '#shared/api/changes.ts';
import { LINES_PER_PAGE } from '#shared/api/diff-pages.ts';
import { api } from '#renderer/lib/api/client.ts';
import type { Slice } from './slices.ts';

const MAX_CACHED_PAGES = 200;

/** The text of a change, fetched as its slices come into view. */
export interface PatchLines {
  has(slice: Slice): boolean;
  load(slice: Slice): Promise<unknown>;
  /** For a slice that is loaded. */
  getLine(position: number): string;
}

const getPageIndex = (position: number): number => Math.floor(position / LINES_PER_PAGE);

function listPageIndexes({ runs }: Slice): number[] {
  return [...new Set(runs.flatMap(({ from, count }) => [getPageIndex(from), getPageIndex(from + count - 1)]))];
}

export function createPatchLines(repo: string, { base, head, firstPage }: ChangeView): PatchLines {
  const pages = new LRUCache<number, string[]>({
    max: MAX_CACHED_PAGES,
    ignoreFetchAbort: true,
    fetchMethod: (page) => api.changes.page({ repo, base, head, page }),
  }).set(0, firstPage);
  return {
    has: (slice) => listPageIndexes(slice).every((page) => pages.get(page)),
    load: (slice) => Promise.all(listPageIndexes(slice).map((page) => pages.fetch(page))),
    getLine: (position) => pages.peek(getPageIndex(position))?.[position % LINES_PER_PAGE] ?? '',
  };
}

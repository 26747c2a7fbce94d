import { createStore, type StoreApi } from 'zustand';
import type { Page } from '#shared/api/history.ts';
import { getErrorMessage } from '#shared/util/errors.ts';

export type ReadPage<Content> = (position: { after?: number; before?: number }) => Promise<Page<Content>>;

export interface WindowState<Content> {
  /** Neighbouring pages of a file that may still grow. Null until the first has come. */
  pages: Page<Content>[] | null;
  /** The pages reach the end of the file, and are extended as it grows. */
  following: boolean;
  error: string | null;
}

export interface PageWindow<Content> {
  store: StoreApi<WindowState<Content>>;
  /** Reads the first page, or what the file has gained. */
  refresh(): Promise<void>;
  loadEarlier(): Promise<void>;
  loadLater(): Promise<void>;
  loadLatest(): Promise<void>;
}

const MAX_BYTES = 1024 * 1024;

const getByteLength = (pages: readonly Page<unknown>[]): number => (pages.at(-1)?.end ?? 0) - (pages[0]?.start ?? 0);

/** Loads a bounded range of a stored transcript or log: its end, or else what starts at `from`. */
export function createPageWindow<Content>(
  read: ReadPage<Content>,
  from?: number,
  maxBytes = MAX_BYTES,
): PageWindow<Content> {
  const store = createStore<WindowState<Content>>(() => ({ pages: null, following: from === undefined, error: null }));
  let queue = Promise.resolve();
  let refreshWaits = false;

  function enqueue(step: (state: WindowState<Content>) => Promise<Partial<WindowState<Content>>>): Promise<void> {
    queue = queue
      .then(() => step(store.getState()))
      .then(
        (change) => store.setState({ ...change, error: null }),
        (error: unknown) => store.setState({ error: getErrorMessage(error) }),
      );
    return queue;
  }

  async function open(after?: number): Promise<Partial<WindowState<Content>>> {
    const page = await read({ after });
    return { pages: [page], following: after === undefined || page.end === page.size };
  }

  function appendPage(pages: Page<Content>[], page: Page<Content>): Page<Content>[] {
    if (page.end === page.start) return pages;
    const retained = [...pages, page];
    while (retained.length > 1 && getByteLength(retained) > maxBytes) retained.shift();
    return retained;
  }

  async function catchUp(pages: Page<Content>[]): Promise<Partial<WindowState<Content>>> {
    const page = await read({ after: pages.at(-1)?.end });
    // What would be dropped before it is seen is not fetched.
    if (page.size - page.end > maxBytes) return open();
    if (page.end > page.start && page.end < page.size) void refresh();
    return { pages: appendPage(pages, page) };
  }

  function refresh(): Promise<void> {
    if (refreshWaits) return queue;
    refreshWaits = true;
    return enqueue(async ({ pages, following }) => {
      refreshWaits = false;
      if (!pages) return open(from);
      return following ? catchUp(pages) : {};
    });
  }

  return {
    store,
    refresh,
    loadLatest: () => enqueue(() => open()),
    loadLater: () =>
      enqueue(async ({ pages }) => {
        const page = await read({ after: pages?.at(-1)?.end });
        return { pages: appendPage(pages ?? [], page), following: page.end === page.size || page.end === page.start };
      }),
    loadEarlier: () =>
      enqueue(async ({ pages, following }) => {
        const all = [await read({ before: pages?.[0]?.start }), ...(pages ?? [])];
        const retained = [...all];
        while (retained.length > 1 && getByteLength(retained) > maxBytes) retained.pop();
        return { pages: retained, following: following && retained.length === all.length };
      }),
  };
}

import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import {
  focusManager,
  hashKey,
  onlineManager,
  QueryClient,
  useQuery,
  type QueryFunction,
  type QueryKey,
  type UseQueryResult,
} from '@tanstack/react-query';
import { api, useConnection } from './client.ts';

/** TanStack Query's options and keys for each procedure of the API. */
export const queries = createTanstackQueryUtils(api);

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is local: a failure is not transient, and a new request costs less than retaining a diff.
      retry: false,
      gcTime: 0,
      refetchOnWindowFocus: false,
      // Structural sharing would traverse every large diff and trace.
      structuralSharing: false,
    },
  },
});

/** Pauses queries while the API connection is closed, and refetches them when it reopens. */
export function connectQueryClient(): void {
  onlineManager.setOnline(useConnection.getState().link !== null);
  onlineManager.setEventListener((setOnline) => useConnection.subscribe(({ link }) => setOnline(link !== null)));
  // The default listens only to `visibilitychange`, which a switch between two visible windows does not fire.
  focusManager.setEventListener((onFocus) => {
    const controller = new AbortController();
    for (const type of ['focus', 'visibilitychange'])
      addEventListener(type, () => onFocus(), { signal: controller.signal });
    return () => controller.abort();
  });
}

interface VersionOptions {
  /** A JSON value. A change refetches the query, and the previous data stays until the response arrives. */
  version?: unknown;
  /** The request is sent only if the key and `version` stay unchanged for this long. */
  debounceMs?: number;
}

/** Calls `useQuery` with `version` appended to `queryKey`. Data is never carried over to another `queryKey`. */
export function useVersionedQuery<Data>(
  { queryKey, queryFn }: { queryKey: QueryKey; queryFn: QueryFunction<Data> },
  { version, debounceMs }: VersionOptions,
): UseQueryResult<Data> {
  return useQuery<Data>({
    queryKey: [queryKey, version],
    async queryFn(context) {
      const { signal } = context;
      if (debounceMs) await new Promise((resolve) => setTimeout(resolve, debounceMs));
      signal.throwIfAborted();
      return queryFn(context);
    },
    placeholderData: (data, previous) =>
      previous && hashKey(previous.queryKey[0] as QueryKey) === hashKey(queryKey) ? data : undefined,
  });
}

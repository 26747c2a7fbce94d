import type { UseQueryResult } from '@tanstack/react-query';
import { useRef } from 'react';
import type { TraceEntry } from '#shared/domain/events.ts';
import { useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useRepo } from '#renderer/lib/store/hooks.ts';

/** One plan's trace, oldest first. As the journal grows, only the new entries are fetched. */
export function usePlanTrace(repo: string, planId: string): UseQueryResult<TraceEntry[]> {
  const version = useRepo(repo, ({ seq }) => seq);
  const cached = useRef<TraceEntry[]>([]);
  async function fetchNewEntries({ signal }: { signal: AbortSignal }): Promise<TraceEntry[]> {
    const before = cached.current;
    const fresh = await api.trace.plan({ repo, planId, after: before.at(-1)?.seq }, { signal });
    if (fresh.length > 0) cached.current = [...before, ...fresh];
    return cached.current;
  }
  return useVersionedQuery({ queryKey: ['planTrace', repo, planId], queryFn: fetchNewEntries }, { version });
}

import { useStore } from '#renderer/lib/store/store.ts';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { TraceEntry } from '#shared/domain/events.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import { api } from '#renderer/lib/api/client.ts';
import { usePreferences, type UnreadRange } from '#renderer/lib/store/preferences.ts';

/** A window keeps the focus when its user leaves, so this long without input also counts as inactive. */
const IDLE_MS = 5 * 60_000;

/** For each repository that the user is watching, the last event before their latest input. */
const seqAtLastInput = new Map<string, number>();
let activeAt = Date.now();

/** Stores `seq` immediately, because a closing page may run no unload handler. */
function markSeen(repo: string, seq: number): void {
  const { seenSeq } = usePreferences.getState();
  if (seenSeq[repo] !== seq) usePreferences.setState({ seenSeq: { ...seenSeq, [repo]: seq } });
}

function recordUnreadRange(repo: string, seq: number): void {
  seqAtLastInput.set(repo, seq);
  const { seenSeq, absences } = usePreferences.getState();
  const seen = seenSeq[repo] ?? seq;
  if (seq <= seen) return;
  // Extends an unread range instead of replacing it.
  const range = { after: absences[repo]?.after ?? seen, before: seq + 1 };
  usePreferences.setState({ absences: { ...absences, [repo]: range } });
}

function updateSeenEvents(): void {
  const isIdle = Date.now() - activeAt > IDLE_MS;
  for (const [repo, { loaded, seq }] of Object.entries(useStore.getState().projections)) {
    const lastInputSeq = seqAtLastInput.get(repo);
    if (loaded && !isIdle && document.hasFocus()) {
      if (lastInputSeq === undefined) recordUnreadRange(repo, seq);
      markSeen(repo, seq);
    } else if (lastInputSeq !== undefined) {
      seqAtLastInput.delete(repo);
      if (isIdle) markSeen(repo, lastInputSeq);
    }
  }
}

function handleUserInput(): void {
  updateSeenEvents();
  activeAt = Date.now();
  updateSeenEvents();
  for (const repo of seqAtLastInput.keys()) seqAtLastInput.set(repo, usePreferences.getState().seenSeq[repo] ?? 0);
}

/** Records which events occur while the window is closed, unfocused or idle. */
export function trackUnreadEvents(): void {
  useStore.subscribe(updateSeenEvents);
  for (const event of ['focus', 'keydown', 'pointermove']) addEventListener(event, handleUserInput);
}

const MAX_EVENT_COUNT = 5_000;
const TRANSIENT_STATUSES: (TaskStatus | null)[] = [null, 'pending', 'in_progress', 'verifying', 'approved'];

export type UnreadEvent = TraceEntry & { repo: string };

/** Returns the last outcome event of each task and plan in `range`, newest first. */
async function fetchUnreadEvents(repo: string, range: UnreadRange, signal: AbortSignal): Promise<UnreadEvent[]> {
  const entries = await api.trace.search({ repo, ...range, limit: MAX_EVENT_COUNT }, { signal });
  const latest = new Map<string | null, UnreadEvent>();
  for (const entry of entries) {
    const isOutcome = entry.key ? !TRANSIENT_STATUSES.includes(entry.status) : entry.topic === 'plan';
    const ownerId = entry.key ?? entry.planId;
    if (isOutcome && !latest.has(ownerId)) latest.set(ownerId, { ...entry, repo });
  }
  return [...latest.values()];
}

/** What the user missed, in every repository. */
export function useUnreadEvents(): UseQueryResult<UnreadEvent[]> {
  const repositories = useStore((store) => store.repositories);
  const absences = Object.entries(usePreferences((preferences) => preferences.absences)).filter(([path]) =>
    repositories?.some(({ repo }) => repo === path),
  );
  return useQuery({
    queryKey: ['unreadEvents', absences],
    async queryFn({ signal }) {
      const lists = await Promise.all(absences.map(([repo, range]) => fetchUnreadEvents(repo, range, signal)));
      return lists.flat().sort((a, b) => b.at - a.at);
    },
  });
}

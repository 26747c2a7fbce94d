import { useEffect, useState, type ReactNode } from 'react';
import { formatAgo, formatDateTime } from '#renderer/lib/format.ts';

/** The time, renewed at an interval; null stops the clock. */
export function useNow(everyMs: number | null): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (everyMs === null) return;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function TimeAgo({ at, className }: { at: number; className?: string }): ReactNode {
  return (
    <time dateTime={new Date(at).toISOString()} title={formatDateTime(at)} className={className}>
      {formatAgo(at, useNow(30_000))}
    </time>
  );
}

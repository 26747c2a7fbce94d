import { Coffee } from 'lucide-react';
import type { ReactNode } from 'react';
import { pluralize } from '#shared/util/text.ts';
import { formatHref } from '#renderer/lib/route.ts';
import { useRepoName } from '#renderer/lib/store/hooks.ts';
import { usePreferences } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { Badge, STATUS_APPEARANCE, StatusBadge } from '#renderer/ui/badges.tsx';
import { EmptyState } from '#renderer/ui/states.tsx';
import { TimeAgo } from '#renderer/ui/time.tsx';
import type { UnreadEvent } from './unread-events.ts';

function Row({ event }: { event: UnreadEvent }): ReactNode {
  const { repo, key, planId, taskId, status, message, at } = event;
  return (
    <a
      href={formatHref(
        key ? { screen: 'task', repo, taskKey: key } : { screen: 'lanes', repo, planId: planId ?? undefined },
      )}
      className="flex h-10 items-center gap-3 border-b px-4 hover:bg-hover"
    >
      <span className="flex w-24 shrink-0">{status ? <StatusBadge status={status} /> : <Badge>Plan</Badge>}</span>
      <span className="w-40 shrink-0 truncate font-medium">{taskId ?? planId}</span>
      <span title={message} className="flex-1 truncate text-muted">
        {message}
      </span>
      <span className="max-w-32 truncate text-xs text-muted">{useRepoName(repo)}</span>
      <TimeAgo at={at} className="w-16 shrink-0 text-right text-xs text-muted" />
    </a>
  );
}

export function UnreadEventList({ list }: { list: UnreadEvent[] }): ReactNode {
  if (list.length === 0) {
    return (
      <EmptyState icon={Coffee} title="You have missed nothing">
        Leave a plan running, and what became of its tasks is listed here when you are back.
      </EmptyState>
    );
  }
  const counts = Object.entries(STATUS_APPEARANCE).flatMap(([status, { word }]) => {
    const count = list.filter((event) => event.status === status).length;
    return count ? `${pluralize(count, 'task')} ${word.toLowerCase()}` : [];
  });
  return (
    <>
      <div className="flex h-11 shrink-0 items-center justify-between border-b px-4">
        <p>{counts.join(' · ')}</p>
        <Button onClick={() => usePreferences.setState({ absences: {} })}>Mark as read</Button>
      </div>
      <VirtualList label="While you were away" items={list} getKey={({ repo, seq }) => `${seq} ${repo}`} rowHeight={40}>
        {(event) => <Row event={event} />}
      </VirtualList>
    </>
  );
}

import { clsx } from 'clsx';
import { Bell, Inbox } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { navigate } from '#renderer/lib/route.ts';
import { createListCommands } from '#renderer/lib/commands/selection.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useRepoName } from '#renderer/lib/store/hooks.ts';
import { useStore } from '#renderer/lib/store/store.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Tabs } from '#renderer/ui/Tabs.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { TONES } from '#renderer/ui/badges.tsx';
import { EmptyState, Loaded } from '#renderer/ui/states.tsx';
import { TimeAgo } from '#renderer/ui/time.tsx';
import { BulkApproval } from '#renderer/entities/decision/BulkApproval.tsx';
import { UnreadEventList } from './UnreadEventList.tsx';
import { ItemDetail } from './ItemDetail.tsx';
import { useUnreadEvents } from './unread-events.ts';
import { canNotify } from './notifications.ts';
import { getSourceName, listInboxItems, INBOX_APPEARANCE, type InboxItem } from './items.ts';

function Row({ item, selected, onSelect }: { item: InboxItem; selected: boolean; onSelect: () => void }): ReactNode {
  const { word, icon: Icon, tone } = INBOX_APPEARANCE[item.kind];
  const name = useRepoName(item.repo);
  const isOneOfSeveral = useStore(({ repositories }) => repositories?.length !== 1);
  return (
    <button
      aria-current={selected}
      onClick={onSelect}
      onDoubleClick={() => navigate(item.route)}
      className={clsx(
        'flex w-full gap-2.5 border-b px-4 py-2.5 text-left',
        selected ? 'bg-accent-soft' : 'hover:bg-hover',
      )}
    >
      <Icon className={clsx('mt-[3px]', TONES[tone].text)} />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{item.title}</span>
        <span className="flex gap-2 text-xs text-muted">
          <span className="flex-1 truncate">
            {[word, ...(isOneOfSeveral ? [name] : []), getSourceName(item)].join(' · ')}
          </span>
          <TimeAgo at={item.since} />
        </span>
      </span>
    </button>
  );
}

function WaitingList({ items }: { items: InboxItem[] }): ReactNode {
  const [cursor, setCursor] = useState({ id: items[0]?.id, index: 0 });
  // The selection follows its item; when that is removed, the item at the same index is selected.
  const found = items.findIndex(({ id }) => id === cursor.id);
  const index = found >= 0 ? found : Math.min(cursor.index, items.length - 1);
  const selected = items[index];
  if (selected && (selected.id !== cursor.id || index !== cursor.index)) setCursor({ id: selected.id, index });

  const select = (item: InboxItem): void => setCursor({ id: item.id, index: items.indexOf(item) });
  useCommands('Needs you', [
    ...createListCommands('item', items[index + 1], items[index - 1], select),
    {
      title: 'Open the selected item',
      keys: 'Enter',
      disabled: !selected,
      run: () => selected && navigate(selected.route),
    },
  ]);

  if (!selected) {
    return (
      <EmptyState icon={Inbox} title="Nothing needs you">
        Reviews, blocked tasks, interrupted plans and agents’ questions from all your repositories arrive here. Press C
        for a new plan.
      </EmptyState>
    );
  }
  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex w-[40%] max-w-180 shrink-0 flex-col border-r">
        <VirtualList label="Needs you" items={items} getKey={({ id }) => id} rowHeight={59} activeIndex={index}>
          {(item) => <Row item={item} selected={item === selected} onSelect={() => select(item)} />}
        </VirtualList>
      </div>
      <ItemDetail item={selected} />
    </div>
  );
}

function NotifyButton(): ReactNode {
  const [permission, setPermission] = useState(() => canNotify() && Notification.permission);
  if (permission !== 'default') return null;
  return (
    <Button variant="ghost" icon={Bell} onClick={async () => setPermission(await Notification.requestPermission())}>
      Turn on notifications
    </Button>
  );
}

export function InboxScreen(): ReactNode {
  const items = useStore(listInboxItems);
  const unreadEvents = useUnreadEvents();
  const [tab, setTab] = useState<'waiting' | 'away'>('waiting');
  const options = [
    { value: 'waiting', label: 'Waiting', count: items.length },
    { value: 'away', label: 'While you were away', count: unreadEvents.data?.length },
  ] as const;
  return (
    <>
      <PageHeader title="Needs you">
        <NotifyButton />
        <BulkApproval tasks={items.flatMap(({ repo, source }) => ('key' in source ? { repo, task: source } : []))} />
      </PageHeader>
      <Tabs label="Inbox" value={tab} onChange={setTab} options={options}>
        {tab === 'waiting' ? (
          <WaitingList items={items} />
        ) : (
          <Loaded query={unreadEvents}>{(list) => <UnreadEventList list={list} />}</Loaded>
        )}
      </Tabs>
    </>
  );
}

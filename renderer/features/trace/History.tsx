import { SearchX } from 'lucide-react';
import { useState, type ReactNode, type Ref } from 'react';
import { TOPICS, type Topic } from '#shared/domain/event-codes.ts';
import type { TraceEntry } from '#shared/domain/events.ts';
import { pluralize } from '#shared/util/text.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { useRoles } from '#renderer/entities/settings/use-settings.ts';
import { formatHref } from '#renderer/lib/route.ts';
import { usePlans, useRepo } from '#renderer/lib/store/hooks.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { Badge, StatusBadge } from '#renderer/ui/badges.tsx';
import { formatDateTime } from '#renderer/lib/format.ts';
import { Input } from '#renderer/ui/inputs.tsx';
import { EmptyState, Loaded } from '#renderer/ui/states.tsx';

const PAGE = 500;

interface Filters {
  text?: string;
  planId?: string;
  role?: string;
  topic?: string;
}

function EntryRow({ repo, entry }: { repo: string; entry: TraceEntry }): ReactNode {
  const { at, topic, message, planId, key, taskId, role, status } = entry;
  const isLaunched = useRepo(repo, ({ plans }) => plans.has(planId ?? ''));
  const href = key
    ? formatHref({ screen: 'task', repo, taskKey: key })
    : planId && isLaunched && formatHref({ screen: 'lanes', repo, planId });
  const ownerId = taskId ?? planId;
  return (
    <div className="grid grid-cols-[9.5rem_4.5rem_clamp(7rem,13%,14rem)_minmax(0,1fr)] items-start gap-3 border-b px-4 py-1.5 hover:bg-canvas">
      <time
        dateTime={new Date(at).toISOString()}
        className="text-xs leading-5 whitespace-nowrap text-muted tabular-nums"
      >
        {formatDateTime(at)}
      </time>
      <div className="flex">
        <Badge>{topic}</Badge>
      </div>
      <div title={[planId, taskId, role].filter(Boolean).join(' · ')} className="truncate">
        {href ? (
          <a href={href} className="font-medium hover:underline">
            {ownerId}
          </a>
        ) : (
          <span className="text-muted">{ownerId}</span>
        )}
      </div>
      <div className="flex items-start gap-2">
        <p className="min-w-0 wrap-anywhere whitespace-pre-line">{message}</p>
        {status && <StatusBadge status={status} />}
      </div>
    </div>
  );
}

/** Every event of the repository, newest first. */
export function History({ repo, searchRef }: { repo: string; searchRef: Ref<HTMLInputElement> }): ReactNode {
  const [filters, setFilters] = useState<Filters>({});
  /** The upper bound of each page that was turned to. */
  const [bounds, setBounds] = useState<number[]>([]);
  const before = bounds.at(-1);
  const { topic, ...rest } = filters;
  const seq = useRepo(repo, (projection) => projection.seq);
  const input = { repo, ...rest, topics: topic ? [topic as Topic] : undefined, before, limit: PAGE + 1 };
  const found = useVersionedQuery(
    queries.trace.search.queryOptions({ input, queryKey: ['history', repo, before] }),
    // Only the first page can grow. The previous result stays in view while the next search runs.
    { version: [filters, before ?? seq] },
  );
  const planIds = usePlans(repo).map(({ id }) => id);
  const roles = useRoles(repo).data?.map(({ name }) => name) ?? [];
  const entries = found.data?.slice(0, PAGE) ?? [];
  const olderThan = found.data && found.data.length > PAGE ? entries.at(-1)?.seq : undefined;
  const isFiltered = Object.values(filters).some(Boolean);

  function applyFilters(next: Filters): void {
    setFilters(next);
    setBounds([]);
  }
  const renderFilter = (name: keyof Filters, label: string, none: string, choices: readonly string[]): ReactNode => (
    <ChoiceSelect
      className="w-36"
      {...{ label, none, choices }}
      value={filters[name]}
      onChange={(value) => applyFilters({ ...filters, [name]: value })}
    />
  );

  return (
    <>
      <div role="search" className="flex shrink-0 gap-2 border-b px-4 py-2">
        <Input
          ref={searchRef}
          type="search"
          aria-label="Search all history"
          placeholder="Search all history…"
          className="max-w-xl flex-1"
          value={filters.text ?? ''}
          onChange={(event) => applyFilters({ ...filters, text: event.target.value })}
        />
        {renderFilter('planId', 'Plan', 'All plans', planIds)}
        {renderFilter('role', 'Role', 'All roles', roles)}
        {renderFilter('topic', 'Topic', 'All topics', TOPICS)}
      </div>
      <Loaded query={found}>
        {() =>
          entries.length > 0 ? (
            <VirtualList
              key={JSON.stringify(filters)}
              label="History"
              items={entries}
              getKey={(entry) => entry.seq}
              rowHeight={33}
            >
              {(entry) => <EntryRow repo={repo} entry={entry} />}
            </VirtualList>
          ) : (
            <EmptyState
              icon={SearchX}
              title={isFiltered ? 'Nothing matches' : 'Nothing has happened yet'}
              actions={isFiltered && <Button onClick={() => applyFilters({})}>Clear the search</Button>}
            >
              {isFiltered
                ? 'Words match from their start. Try fewer words, or wider filters.'
                : 'Launch a plan, and each step is recorded here with its reason.'}
            </EmptyState>
          )
        }
      </Loaded>
      <div className="flex h-9 shrink-0 items-center gap-1.5 border-t pr-2 pl-4">
        <p role="status" className="mr-auto text-xs text-muted">
          {found.data &&
            (before || olderThan
              ? `Events ${bounds.length * PAGE + 1} to ${bounds.length * PAGE + entries.length}`
              : pluralize(entries.length, 'event'))}
        </p>
        <Button size="sm" disabled={!before} onClick={() => setBounds(bounds.slice(0, -1))}>
          Newer
        </Button>
        <Button size="sm" disabled={!olderThan} onClick={() => olderThan && setBounds([...bounds, olderThan])}>
          Older
        </Button>
      </div>
    </>
  );
}

import { MessagesSquare } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { api } from '#renderer/lib/api/client.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Checkbox, Input } from '#renderer/ui/inputs.tsx';
import { EmptyState } from '#renderer/ui/states.tsx';
import { PagedList } from './PagedList.tsx';
import { buildTranscriptRows } from './transcript-rows.ts';
import { TranscriptLine } from './TranscriptLine.tsx';
import { TranscriptMatches } from './TranscriptMatches.tsx';

interface TranscriptProps {
  repo: string;
  record: string;
  /** Given while the agent works; a change means that it has said more. */
  liveVersion?: unknown;
}

/** Fills a flex column. Give it `record` as its key. */
export function Transcript({ repo, record, liveVersion }: TranscriptProps): ReactNode {
  const searchField = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState('');
  const [from, setFrom] = useState<number>();
  const [unfolded, setUnfolded] = useState(false);
  const [openOverrides, setOpenOverrides] = useState<Record<string, boolean | undefined>>({});
  const live = liveVersion !== undefined;

  function toggleAll(): void {
    setUnfolded(!unfolded);
    setOpenOverrides({});
  }
  useCommands('Transcript', [
    { title: 'Search the transcript', keys: '/', run: () => searchField.current?.focus() },
    { title: 'Fold or unfold the tool calls', keys: 'f', run: toggleAll },
  ]);

  return (
    <>
      <div className="flex h-10 shrink-0 items-center justify-between gap-3 border-b px-[max(1rem,50%-27rem)]">
        <Input
          ref={searchField}
          type="search"
          aria-label="Search the transcript"
          placeholder="Search the transcript"
          className="w-72"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && !search && event.currentTarget.blur()}
        />
        <Checkbox label="Unfold tool calls" className="text-xs leading-5" checked={unfolded} onChange={toggleAll} />
      </div>
      {search ? (
        <TranscriptMatches
          repo={repo}
          record={record}
          text={search}
          onChoose={(offset) => {
            setFrom(offset);
            setOpenOverrides({ [`${offset} 0`]: true });
            setSearch('');
          }}
        />
      ) : (
        <PagedList
          label="Transcript"
          read={(position) => api.records.transcript({ repo, id: record, ...position })}
          buildRows={buildTranscriptRows}
          rowHeight={30}
          from={from}
          version={liveVersion}
          className="mx-auto max-w-4xl"
          empty={
            <EmptyState icon={MessagesSquare} title={live ? 'The agent has said nothing yet' : 'Nothing was said'}>
              {live ? 'Its words and tool calls appear here as they come.' : 'The Review tab shows what it left.'}
            </EmptyState>
          }
        >
          {(row) => {
            const open = openOverrides[row.key] ?? unfolded;
            const toggle = (): void => setOpenOverrides({ ...openOverrides, [row.key]: !open });
            return <TranscriptLine row={row} live={live} open={open} onToggle={toggle} />;
          }}
        </PagedList>
      )}
    </>
  );
}

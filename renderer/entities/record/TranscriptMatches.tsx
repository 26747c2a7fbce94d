import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { getSearchableText, type TranscriptEntry } from '#shared/domain/agent.ts';
import { pluralize } from '#shared/util/text.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { formatTime } from '#renderer/lib/format.ts';
import { EmptyState, Loaded } from '#renderer/ui/states.tsx';

const AROUND = 100;
const KINDS: Partial<Record<TranscriptEntry['type'], string>> = {
  text: 'Agent',
  tool_call: 'Tool call',
  tool_result: 'Tool output',
  notice: 'Notice',
  message: 'To the agent',
};

function Excerpt({ text, searchText }: { text: string; searchText: string }): ReactNode {
  const start = Math.max(0, text.toLowerCase().indexOf(searchText.toLowerCase()));
  const end = start + searchText.length;
  const lineStart = text.slice(0, start).lastIndexOf('\n') + 1;
  return (
    <span className="line-clamp-2 min-w-0 flex-1 wrap-anywhere">
      {start - lineStart > AROUND && '…'}
      {text.slice(Math.max(lineStart, start - AROUND), start)}
      <mark className="rounded-xs bg-warning-soft font-medium text-warning">{text.slice(start, end)}</mark>
      {text.slice(end, end + 2 * AROUND).split('\n', 1)}
    </span>
  );
}

interface MatchesProps {
  repo: string;
  record: string;
  text: string;
  onChoose: (offset: number) => void;
}

/** The whole stored transcript is searched, not only what is loaded. */
export function TranscriptMatches({ repo, record, text, onChoose }: MatchesProps): ReactNode {
  const input = { repo, id: record, text };
  const search = useVersionedQuery(queries.records.searchTranscript.queryOptions({ input }), { debounceMs: 150 });
  return (
    <Loaded query={search} label="Searching…">
      {({ matches, more }) =>
        matches.length === 0 ? (
          <EmptyState icon={SearchX} title="No match">
            This transcript does not contain that text. Try other words, or another attempt.
          </EmptyState>
        ) : (
          <>
            <p role="status" className="border-b px-4 py-1.5 text-xs text-muted">
              {more ? `The first ${matches.length} matches` : pluralize(matches.length, 'match', 'matches')}
            </p>
            <VirtualList label="Matches" items={matches} getKey={({ offset }) => offset} rowHeight={37}>
              {({ offset, entry }) => (
                <button
                  type="button"
                  className="flex w-full items-baseline gap-3 border-b px-4 py-2 text-left hover:bg-hover"
                  onClick={() => onChoose(offset)}
                >
                  <span className="w-20 shrink-0 text-xs text-muted">{KINDS[entry.type]}</span>
                  <Excerpt text={getSearchableText(entry)} searchText={text} />
                  <span className="text-xs text-muted tabular-nums">{formatTime(entry.at)}</span>
                </button>
              )}
            </VirtualList>
          </>
        )
      }
    </Loaded>
  );
}

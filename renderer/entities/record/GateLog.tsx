import type { ReactNode } from 'react';
import type { Page } from '#shared/api/history.ts';
import { splitIntoRows } from '#renderer/lib/text.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useNow } from '#renderer/ui/time.tsx';
import { PagedList } from './PagedList.tsx';

const LINES_IN_ROW = 20;

function buildLogRows(pages: readonly Page<string>[]): { key: string; text: string }[] {
  return pages.flatMap(({ start, content }) => {
    const lines = content ? splitIntoRows(content) : [];
    return Array.from({ length: Math.ceil(lines.length / LINES_IN_ROW) }, (_, row) => ({
      key: `${start} ${row}`,
      text: `${lines.slice(row * LINES_IN_ROW, (row + 1) * LINES_IN_ROW).join('\n')}\n`,
    }));
  });
}

/** A command's stored output. No event says that a log has grown, so a `running` one is read every second. */
export function GateLog({ repo, log, running }: { repo: string; log: string; running?: boolean }): ReactNode {
  const now = useNow(running ? 1_000 : null);
  return (
    <div className="flex max-h-80 flex-col overflow-hidden rounded-md border bg-canvas font-mono text-xs">
      <PagedList
        key={log}
        label="Output"
        read={(position) => api.records.log({ repo, id: log, ...position })}
        buildRows={buildLogRows}
        rowHeight={LINES_IN_ROW * 18}
        version={running && now}
        empty={<p className="px-3 py-2 font-sans text-muted">{running ? 'No output yet.' : 'It printed nothing.'}</p>}
      >
        {({ text }) => <pre className="px-3 wrap-anywhere whitespace-pre-wrap">{text}</pre>}
      </PagedList>
    </div>
  );
}

import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { ArrowDown, ArrowDownToLine, ArrowUp } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Page } from '#shared/api/history.ts';
import { useConnection } from '#renderer/lib/api/client.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { ErrorState, Loading } from '#renderer/ui/states.tsx';
import { createPageWindow, type ReadPage } from './page-window.ts';

interface RowsProps<Row> {
  label: string;
  /** A guess in pixels; rows are measured once they are shown. */
  rowHeight: number;
  /** Starts at this offset of the file, and not at its end. */
  from?: number;
  className?: string;
  children: (row: Row) => ReactNode;
}

interface PagedListProps<Content, Row> extends RowsProps<Row> {
  read: ReadPage<Content>;
  buildRows: (pages: readonly Page<Content>[]) => Row[];
  /** A change means that the file may have grown. */
  version?: unknown;
  empty: ReactNode;
}

function Rows<Row extends { key: string }>(props: RowsProps<Row> & { rows: Row[]; following: boolean }): ReactNode {
  const { label, rows, rowHeight, from, following, className, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    anchorTo: 'end',
    followOnAppend: following,
    scrollEndThreshold: 24,
    paddingStart: 8,
    paddingEnd: 8,
    overscan: 6,
    useFlushSync: false,
  });
  useLayoutEffect(() => {
    if (from === undefined) virtualizer.scrollToEnd();
  }, [virtualizer, from]);

  return (
    <div ref={scroller} role="group" aria-label={label} tabIndex={0} className="min-h-0 flex-auto overflow-y-auto">
      <div className={clsx('relative', className)} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            {children(rows[index] as Row)}
          </div>
        ))}
      </div>
    </div>
  );
}

const EDGE = 'flex shrink-0 justify-center gap-2 bg-canvas p-1 font-sans';

/** A stored file as rows. It follows the file's end while the user is there, and loads only a range of it. */
export function PagedList<Content, Row extends { key: string }>(props: PagedListProps<Content, Row>): ReactNode {
  const { read, buildRows, version, empty, ...rowsProps } = props;
  const [shown] = useState(() => createPageWindow(read, rowsProps.from));
  const [jumps, setJumps] = useState(0);
  const { pages, following, error } = useStore(shown.store);
  const link = useConnection((connection) => connection.link);
  useEffect(() => {
    if (link) void shown.refresh();
  }, [shown, version, link]);
  const rows = useMemo(() => buildRows(pages ?? []), [buildRows, pages]);

  if (!pages) return error ? <ErrorState error={error} onRetry={shown.refresh} /> : <Loading />;
  const before = pages[0]?.start ?? 0;
  if (rows.length === 0 && before === 0 && following) return empty;
  return (
    <>
      {before > 0 && (
        <div className={clsx(EDGE, 'border-b')}>
          <Button variant="ghost" size="sm" icon={ArrowUp} onClick={shown.loadEarlier}>
            Load earlier output ({prettyBytes(before)} before this)
          </Button>
        </div>
      )}
      <Rows key={jumps} {...rowsProps} from={jumps ? undefined : rowsProps.from} rows={rows} following={following} />
      {!following && (
        <div className={clsx(EDGE, 'border-t')}>
          <Button variant="ghost" size="sm" icon={ArrowDown} onClick={shown.loadLater}>
            Load later output
          </Button>
          <Button
            variant="ghost"
            size="sm"
            icon={ArrowDownToLine}
            onClick={() => shown.loadLatest().then(() => setJumps(jumps + 1))}
          >
            Go to the end
          </Button>
        </div>
      )}
      {error && (
        <p role="alert" className={clsx(EDGE, 'border-t text-danger')}>
          {error}
        </p>
      )}
    </>
  );
}

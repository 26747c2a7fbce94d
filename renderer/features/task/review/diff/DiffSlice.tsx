import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { memo, useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { FileDiff } from '#shared/api/changes.ts';
import { ErrorState } from '#renderer/ui/states.tsx';
import { drawSlice, getCellLine, NUMBER_CELL, findNumberCell } from './draw.ts';
import { Note, startComment } from './Note.tsx';
import { waitForOwnFrame } from './frame-queue.ts';
import type { PatchLines } from './patch-lines.ts';
import { LINE_HEIGHT, getNoteLocation, type DiffNote } from './rows.ts';
import type { Slice } from './slices.ts';

interface SliceProps {
  file: FileDiff;
  slice: Slice;
  lines: PatchLines;
  split: boolean;
  notes: readonly DiffNote[] | undefined;
  review: string;
  canComment: boolean;
}

/** Colour comes later, so that neither the first screen nor scrolling waits for it. */
function highlightSoon(target: HTMLElement, path: string): () => void {
  const table = target.firstElementChild;
  const timer = setTimeout(async () => {
    const { highlightSlice } = await import('./highlight.ts');
    await waitForOwnFrame();
    if (table?.isConnected) highlightSlice(target, path);
  }, 30);
  return () => clearTimeout(timer);
}

/** Puts a note into diff2html's table, in a row of its own under its line. */
function NoteRow({ table, note, review }: { table: Element; note: DiffNote; review: string }): ReactNode {
  const [row] = useState(() => Object.assign(document.createElement('tr'), { className: 'diff-note' }));
  const { side, line } = getNoteLocation(note);
  useLayoutEffect(() => {
    let above = findNumberCell(table, { side, line })?.parentElement as Element | null | undefined;
    while (above?.nextElementSibling?.matches('.diff-note')) above = above.nextElementSibling;
    above?.after(row);
    return () => row.remove();
  }, [table, row, side, line]);
  const split = table.querySelector('colgroup') !== null;
  return createPortal(
    <td colSpan={split ? 4 : 2} className={split && side === 'new' ? '*:ml-[50%]' : undefined}>
      <Note note={note} review={review} />
    </td>,
    row,
  );
}

function DrawnSlice({ file, slice, lines, split, notes, review, canComment }: SliceProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [table, setTable] = useState<Element | null>(null);
  useLayoutEffect(() => {
    const target = container.current;
    if (!target) return;
    drawSlice(target, slice, lines, split);
    setTable(target.firstElementChild);
    return highlightSoon(target, file.path);
  }, [slice, lines, split, file.path]);

  function comment(target: EventTarget): void {
    const cell = canComment && target instanceof Element ? target.closest<HTMLElement>(NUMBER_CELL) : null;
    if (cell) startComment(review, file, getCellLine(cell));
  }

  return (
    <>
      <div
        ref={container}
        className={clsx('diff-slice', slice.runs[0]?.mark !== '@' && 'continued', canComment && 'commentable')}
        onClick={(event) => comment(event.target)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          comment(event.target);
        }}
      />
      {table && notes?.map((note) => <NoteRow key={note.id} table={table} note={note} review={review} />)}
    </>
  );
}

function AwaitedSlice({ slice, lines, onLoad }: Pick<SliceProps, 'slice' | 'lines'> & { onLoad(): void }): ReactNode {
  const { error, refetch } = useQuery({
    queryKey: ['diffSlice', useId()],
    queryFn: () =>
      lines
        .load(slice)
        .then(waitForOwnFrame)
        .then(onLoad)
        .then(() => null),
  });
  return (
    <div aria-busy={!error} className="flex overflow-hidden" style={{ height: slice.rows * LINE_HEIGHT }}>
      {error && <ErrorState title="These lines could not be loaded" error={error.message} onRetry={() => refetch()} />}
    </div>
  );
}

export const DiffSlice = memo(function DiffSlice(props: SliceProps): ReactNode {
  const [loaded, setLoaded] = useState(() => props.lines.has(props.slice));
  return loaded ? <DrawnSlice {...props} /> : <AwaitedSlice {...props} onLoad={() => setLoaded(true)} />;
});

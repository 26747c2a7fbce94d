import type { VirtualItem } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useMemo, useRef, type ReactNode } from 'react';
import type { ChangeView } from '#shared/api/changes.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useReviewStore } from './review-store.ts';
import { DiffSlice } from './DiffSlice.tsx';
import { DiffToolbar } from './DiffToolbar.tsx';
import { FileDetails } from './FileDetails.tsx';
import { FileHeader } from './FileHeader.tsx';
import { FileTree } from './FileTree.tsx';
import { focusFirstLine, moveLineFocus } from './line-cursor.ts';
import { createPatchLines } from './patch-lines.ts';
import { buildRows } from './rows.ts';
import { useDiffScroll } from './use-diff-scroll.ts';
import { useFiles, type ShownFile } from './use-files.ts';
import './diff.css';

export interface DiffTarget {
  path?: string;
  line?: number;
}

interface DiffViewProps {
  repo: string;
  view: ChangeView;
  gates: readonly GateResult[];
  review: string;
  canComment: boolean;
  scroller: HTMLElement;
  /** Scrolled to whenever it is a new object. */
  target: DiffTarget | null;
  /** Goes in the toolbar. */
  children?: ReactNode;
}

export function DiffView(props: DiffViewProps): ReactNode {
  const { repo, view, gates, review, canComment, scroller, target, children } = props;
  const layout = useReviewStore((store) => store.layout);
  const treeShown = useReviewStore((store) => store.treeShown);
  const split = layout === 'split';
  const files = useFiles(view, gates, review, split);
  const lines = useMemo(() => createPatchLines(repo, view), [repo, view]);
  const laidOut = useMemo(() => buildRows(files, layout), [files, layout]);
  const { rows, firstRows } = laidOut;
  const list = useRef<HTMLDivElement>(null);
  const { virtualizer, current, choose } = useDiffScroll(scroller, list, laidOut, layout);

  const showTarget = useEffectEvent(({ path, line }: DiffTarget) => {
    const index = files.findIndex(({ file }) => file.path === path || file.oldPath === path);
    if (files[index]?.collapsed) files[index].toggleCollapsed();
    if (index >= 0) choose(index, line);
  });
  useEffect(() => {
    if (target) showTarget(target);
  }, [target]);

  const moveByFiles = (by: number): void => choose(Math.min(files.length - 1, Math.max(0, current + by)));
  useCommands('Diff', [
    { title: 'Next file', keys: 'n', run: () => moveByFiles(1) },
    { title: 'Previous file', keys: 'p', run: () => moveByFiles(-1) },
    {
      title: 'Mark the file as viewed and continue',
      keys: 'v',
      run: () => {
        files[current]?.toggleViewed();
        moveByFiles(files[current]?.viewed ? 0 : 1);
      },
    },
    { title: 'Choose a line to comment on', keys: 'c', run: () => focusFirstLine(scroller), disabled: !canComment },
  ]);

  function drawRow({ index, key, start }: VirtualItem, shown: ShownFile, fileStart: number): ReactNode {
    const row = rows[index];
    if (row?.kind !== 'slice' && row?.kind !== 'details') return null;
    const common = { file: shown.file, review };
    return (
      <div
        key={key}
        ref={virtualizer.measureElement}
        data-index={index}
        className="absolute inset-x-0"
        style={{ top: start - fileStart }}
      >
        {row.kind === 'slice' ? (
          <DiffSlice {...common} slice={row.slice} notes={row.notes} {...{ lines, split, canComment }} />
        ) : (
          <FileDetails {...common} repo={repo} view={view} notes={row.notes} />
        )}
      </div>
    );
  }

  const items = virtualizer.getVirtualItems();
  const getRowStart = (row: number): number => virtualizer.measurementsCache[row]?.start ?? 0;
  function drawFile(index: number): ReactNode {
    const shown = files[index];
    if (!shown) return null;
    const start = getRowStart(firstRows[index] ?? 0);
    const gapRow = (firstRows[index + 1] ?? 0) - 1;
    const lastRun = shown.slices.at(-1)?.runs.at(-1);
    const lastLine = lastRun ? Math.max(lastRun.oldLine, lastRun.newLine) + lastRun.count : 0;
    const style = {
      top: start - virtualizer.options.scrollMargin,
      height: getRowStart(gapRow) - start,
      '--digits': Math.max(3, String(lastLine).length),
    };
    return (
      <div
        key={index}
        role="group"
        aria-label={shown.file.path}
        data-current={files.length > 1 && index === current}
        className="absolute inset-x-0 overflow-clip rounded-lg ring ring-line data-[current=true]:ring-line-strong"
        style={style}
      >
        <FileHeader
          {...shown}
          notes={shown.notes.length}
          onCollapse={() => {
            shown.toggleCollapsed();
            if (index === current) choose(index);
          }}
          onViewed={() => {
            shown.toggleViewed();
            if (index === current) choose(index);
          }}
        />
        {items.filter((item) => rows[item.index]?.file === index).map((item) => drawRow(item, shown, start))}
      </div>
    );
  }

  return (
    <section aria-label="Changes">
      <DiffToolbar files={files}>{children}</DiffToolbar>
      <div className="flex items-start gap-3 px-4 pt-px pb-4">
        {treeShown && files.length > 1 && <FileTree files={files} current={current} onChoose={choose} />}
        <div
          ref={list}
          className="relative min-w-0 flex-1"
          style={{ height: virtualizer.getTotalSize() }}
          onKeyDown={moveLineFocus}
        >
          {[...new Set(items.map(({ index }) => rows[index]?.file ?? 0))].map(drawFile)}
        </div>
      </div>
    </section>
  );
}

import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import type { Row } from './rows.ts';
import { containsLine } from './slices.ts';

/** The toolbar that stays above the files. */
const TOOLBAR_HEIGHT = 40;

export interface DiffScroll {
  virtualizer: Virtualizer<HTMLElement, Element>;
  /** The file that the keys act on: the one last chosen, or after scrolling the one at the top. */
  current: number;
  choose(file: number, line?: number): void;
}

/** The diff shares its scroller with the summary above it, whose height changes. */
function useListOffset(scroller: HTMLElement, list: RefObject<HTMLElement | null>): number {
  const [offset, setOffset] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => {
      const top = list.current?.getBoundingClientRect().top ?? 0;
      setOffset(Math.round(top - scroller.getBoundingClientRect().top + scroller.scrollTop));
    };
    const observer = new ResizeObserver(measure);
    for (const child of scroller.children) observer.observe(child);
    measure();
    return () => observer.disconnect();
  }, [scroller, list]);
  return offset;
}

/** The two layouts differ in height, so a switch goes back to the line that was at the top. */
function useRestoredScroll(virtualizer: DiffScroll['virtualizer'], rows: Row[], layout: string, top?: Row): void {
  const last = useRef({ layout, top });
  useLayoutEffect(() => {
    const earlier = last.current;
    last.current = { layout, top };
    if (earlier.layout === layout || !earlier.top) return;
    const { key, file } = earlier.top;
    const position = earlier.top.kind === 'slice' ? (earlier.top.slice.runs[0]?.from ?? 0) : null;
    const containsPosition = (row: Row): boolean =>
      position === null
        ? row.key === key
        : row.kind === 'slice' && row.slice.runs.some(({ from, count }) => position >= from && position < from + count);
    virtualizer.scrollToIndex(
      rows.findIndex((row) => row.file === file && containsPosition(row)),
      { align: 'start' },
    );
  });
}

export function useDiffScroll(
  scroller: HTMLElement,
  list: RefObject<HTMLElement | null>,
  { rows, firstRows }: { rows: Row[]; firstRows: number[] },
  layout: string,
): DiffScroll {
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    estimateSize: (index) => rows[index]?.height ?? 0,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    scrollMargin: useListOffset(scroller, list),
    scrollPaddingStart: TOOLBAR_HEIGHT,
    initialOffset: () => scroller.scrollTop,
    overscan: 1,
    useFlushSync: false,
  });

  const [chosen, setChosen] = useState<{ file: number; line?: number } | null>(null);
  const [seen, setSeen] = useState(false);
  const scrollTo = useEffectEvent(({ file, line = 0 }: { file: number; line?: number }) => {
    const location = { side: 'new', line } as const;
    const slice = rows.findIndex(
      (row) => row.file === file && row.kind === 'slice' && containsLine(row.slice, location),
    );
    if (slice >= 0) virtualizer.scrollToIndex(slice, { align: 'center' });
    else virtualizer.scrollToIndex(firstRows[file] ?? 0, { align: 'start' });
  });
  // Lines that arrive after a jump may wrap and push its target away, so the scroll position is anchored until the user next acts.
  const [isAnchored, setAnchored] = useState(false);
  const totalSize = virtualizer.getTotalSize();
  useEffect(() => {
    if (chosen && isAnchored) scrollTo(chosen);
  }, [chosen, isAnchored, totalSize]);
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, () => setAnchored(false), options);
    return () => listening.abort();
  }, []);

  const inView = virtualizer.getVirtualItems().some(({ index }) => rows[index]?.file === chosen?.file);
  if (chosen && inView !== seen && (inView || !isAnchored)) {
    setSeen(inView);
    if (!inView) setChosen(null);
  }

  const top = virtualizer.getVirtualItemForOffset((virtualizer.scrollOffset ?? 0) + TOOLBAR_HEIGHT + 1);
  const isScrolledIn = top && top.start <= (virtualizer.scrollOffset ?? 0) + TOOLBAR_HEIGHT + 1;
  useRestoredScroll(virtualizer, rows, layout, isScrolledIn ? rows[top.index] : undefined);
  const choose = useCallback((file: number, line?: number) => {
    setChosen({ file, line });
    setSeen(false);
    setAnchored(true);
  }, []);
  return { virtualizer, current: chosen?.file ?? rows[top?.index ?? 0]?.file ?? 0, choose };
}

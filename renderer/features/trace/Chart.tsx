import { clsx } from 'clsx';
import prettyMs from 'pretty-ms';
import { useEffect, useEffectEvent, useRef, type PointerEvent, type ReactNode } from 'react';
import { formatTime } from '#renderer/lib/format.ts';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import type { Line } from './lines.ts';
import { getFraction, listTicks } from './time-window.ts';
import { LABELS } from './TimelineLine.tsx';
import type { Zoom } from './use-zoom.ts';

/** Pixels of wheel movement that double the scale. */
const WHEEL_DOUBLING = 150;

/** A label further along the axis than this would be clipped. */
const LAST_LABEL = 0.92;

interface ChartProps {
  zoom: Zoom;
  lines: readonly Line[];
  activeIndex: number;
  children: (line: Line) => ReactNode;
}

/** The axis and the rows under it. Ctrl and the wheel, or a pinch, zooms; a drag or a sideways scroll pans. */
export function Chart({ zoom, lines, activeIndex, children }: ChartProps): ReactNode {
  const { whole, view } = zoom;
  const chart = useRef<HTMLDivElement>(null);
  const axis = useRef<HTMLDivElement>(null);
  const draggedFrom = useRef<number | null>(null);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const { left = 0, width = 1 } = axis.current?.getBoundingClientRect() ?? {};
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (event.ctrlKey || event.metaKey)
      zoom.zoomBy(2 ** (-event.deltaY / WHEEL_DOUBLING), Math.max(event.clientX - left, 0) / width);
    else if (sideways) zoom.panBy(sideways / width);
    else return;
    event.preventDefault();
  });
  // React's own wheel listeners are passive, and so could not stop the page from zooming.
  useEffect(() => {
    const listening = new AbortController();
    chart.current?.addEventListener('wheel', (event) => onWheel(event), { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, []);

  function drag({ buttons, clientX }: PointerEvent): void {
    if (buttons === 1 && draggedFrom.current !== null)
      zoom.panBy((draggedFrom.current - clientX) / (axis.current?.clientWidth ?? 1));
    draggedFrom.current = buttons === 1 ? clientX : null;
  }

  return (
    <div
      ref={chart}
      className={clsx('flex min-h-0 flex-1 flex-col select-none', zoom.isZoomed && 'cursor-grab')}
      onPointerMove={drag}
    >
      <div className="flex h-7 shrink-0 overflow-hidden border-b text-xs text-muted [scrollbar-gutter:stable]">
        <div className={clsx(LABELS, 'flex items-center border-r px-4')}>From {formatTime(whole.start)}</div>
        <div ref={axis} role="group" aria-label="Time since the start" className="relative mx-3 flex-1 overflow-hidden">
          {listTicks(whole, view)
            .filter((tick) => getFraction(view, whole.start + tick) < LAST_LABEL)
            .map((tick) => (
              <span
                key={tick}
                style={{ left: `${getFraction(view, whole.start + tick) * 100}%` }}
                className="absolute inset-y-0 flex items-center border-l pl-1 whitespace-nowrap tabular-nums"
              >
                {tick === 0 ? '0' : prettyMs(tick, { secondsDecimalDigits: 2 })}
              </span>
            ))}
        </div>
      </div>
      <VirtualList
        label="Timeline"
        items={lines}
        getKey={({ role, row }) => JSON.stringify([role, row && [row.key]])}
        rowHeight={32}
        activeIndex={activeIndex}
        className="[scrollbar-gutter:stable]"
      >
        {children}
      </VirtualList>
    </div>
  );
}

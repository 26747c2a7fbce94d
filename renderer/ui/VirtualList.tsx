import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { useEffect, useRef, type ReactNode } from 'react';

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  getKey: (item: Item, index: number) => string | number;
  /** A guess in pixels; rows are measured once they are shown. */
  rowHeight: number;
  /** This row is scrolled into view whenever the number changes. */
  activeIndex?: number;
  className?: string;
  children: (item: Item, index: number) => ReactNode;
}

/** Fills a flex column, scrolls, and renders only the rows in view. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactNode {
  const { label, items, getKey, rowHeight, activeIndex = -1, className, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: (index) => getKey(items[index] as Item, index),
    overscan: 6,
    useFlushSync: false,
  });
  useEffect(() => {
    if (activeIndex >= 0) virtualizer.scrollToIndex(activeIndex);
  }, [virtualizer, activeIndex]);

  return (
    <div ref={scroller} tabIndex={0} className={clsx('min-h-0 flex-auto overflow-y-auto', className)}>
      <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            {children(items[index] as Item, index)}
          </li>
        ))}
      </ul>
    </div>
  );
}

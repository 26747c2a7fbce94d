import { clsx } from 'clsx';
import { useMemo, type ReactNode } from 'react';
import { VirtualList } from './VirtualList.tsx';
import { splitIntoRows } from '#renderer/lib/text.ts';

const MAX_UNVIRTUALIZED_LENGTH = 20_000;

/** Text exactly as written. A long one is drawn only where it is in view. */
export function PlainText({ label, text, className }: { label: string; text: string; className?: string }): ReactNode {
  const rows = useMemo(() => (text.length > MAX_UNVIRTUALIZED_LENGTH ? splitIntoRows(text) : null), [text]);
  const classes = clsx('font-mono text-xs wrap-anywhere whitespace-pre-wrap', className);
  if (!rows) {
    return (
      <pre role="group" aria-label={label} tabIndex={0} className={clsx(classes, 'min-h-0 flex-auto overflow-y-auto')}>
        {text}
      </pre>
    );
  }
  return (
    <VirtualList label={label} items={rows} getKey={(_, index) => index} rowHeight={18} className={classes}>
      {(row) => row || ' '}
    </VirtualList>
  );
}

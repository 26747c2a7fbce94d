import { clsx } from 'clsx';
import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cost } from '#shared/domain/usage.ts';
import { formatHref } from '#renderer/lib/route.ts';
import { formatCost, formatDuration } from '#renderer/lib/format.ts';
import { getBarAppearance, MARKER_CLASSES, getOutcomeAppearance } from './appearance.ts';
import type { Item, Line } from './lines.ts';
import { getFraction, getDuration, type TimeRange } from './time-window.ts';

/** The label column; the axis uses it too. */
export const LABELS = 'w-52 shrink-0 2xl:w-72';

const formatPercent = (fraction: number): string => `${Math.min(Math.max(fraction, 0), 1) * 100}%`;

function formatItemName(item: Item): string {
  if ('mark' in item) return `${item.owner}: ${item.mark.message}`;
  const parts = [item.span.label, getOutcomeAppearance(item.span)?.word, formatDuration(getDuration(item))];
  return `${item.owner}: ${parts.filter(Boolean).join(', ')}`;
}

interface ShapeProps {
  item: Item;
  view: TimeRange;
  isSelected: boolean;
  onSelect: (item: Item) => void;
}

function Shape({ item, view, isSelected, onSelect }: ShapeProps): ReactNode {
  const [from, to] = [Math.max(getFraction(view, item.start), 0), Math.min(getFraction(view, item.end), 1)];
  const button = {
    type: 'button',
    title: formatItemName(item),
    'aria-label': formatItemName(item),
    'aria-pressed': isSelected,
    onClick: () => onSelect(item),
  } as const;
  const ring = isSelected && 'outline-2 outline-offset-1 outline-ink';
  if ('mark' in item) {
    return (
      <button
        {...button}
        style={{ left: formatPercent(from) }}
        className={clsx('absolute top-0.5 z-20 -ml-1 scale-75', MARKER_CLASSES, ring)}
      />
    );
  }
  const { span } = item;

  return (
    <button
      {...button}
      style={{ left: formatPercent(from), width: formatPercent(to - from) }}
      className={clsx(
        'absolute flex flex-wrap top-2.5 h-4 min-w-[3px] overflow-hidden rounded-[3px] text-left text-[11px] leading-4 whitespace-nowrap hover:brightness-95',
        span.kind !== 'wait' && 'z-10 font-medium',
        getBarAppearance(span).classes,
        ring,
      )}
    >
      {/* A label that does not fit wraps past this, out of sight. Gates are drawn where that of `verifying` would be. */}
      <span className="h-full w-px" />
      {span.status !== 'verifying' && <span className="px-[3px]">{span.label}</span>}
    </button>
  );
}

function CostLabel({ cost }: { cost: Cost | null }): ReactNode {
  const isKnown = cost && (cost.usd !== null || cost.tokens !== null);
  return isKnown && <span className="shrink-0 text-xs font-normal text-muted tabular-nums">{formatCost(cost)}</span>;
}

interface LineProps extends Pick<ShapeProps, 'view' | 'onSelect'> {
  repo: string;
  line: Line;
  /** The task's own words. */
  title: string | undefined;
  selectedId: string | undefined;
}

export function TimelineLine({
  repo,
  line: { role, row, items, cost },
  title,
  view,
  selectedId,
  onSelect,
}: LineProps): ReactNode {
  if (!row) {
    return (
      <div className="h-7 border-b bg-canvas">
        <div className={clsx(LABELS, 'flex h-full items-center gap-2 border-r pr-3 pl-4')}>
          <h3 className="min-w-0 flex-1 truncate text-xs font-semibold">{role}</h3>
          <CostLabel cost={cost} />
        </div>
      </div>
    );
  }
  return (
    <div className={clsx('flex h-8 border-b', row.critical && 'bg-accent-soft/50')}>
      <div className={clsx(LABELS, 'flex items-center gap-1.5 border-r pr-3 pl-4')}>
        {row.key === null ? (
          <span className="flex-1 text-muted">The whole plan</span>
        ) : (
          <a
            href={formatHref({ screen: 'task', repo, taskKey: row.key })}
            title={title}
            className="min-w-0 flex-1 truncate hover:underline"
          >
            {row.label}
          </a>
        )}
        {row.critical && <Zap role="img" aria-label="On the critical path" className="size-3 text-accent" />}
        <CostLabel cost={cost} />
      </div>
      <div className="relative isolate mx-3 flex-1">
        {items
          .filter(({ start, end }) => end >= view.start && start <= view.end)
          .map((item) => (
            <Shape key={item.id} {...{ item, view, onSelect }} isSelected={item.id === selectedId} />
          ))}
      </div>
    </div>
  );
}

import { clsx } from 'clsx';
import { Hammer, Maximize, Zap, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/domain/task.ts';
import { formatTokens, formatUsd } from '#shared/domain/usage.ts';
import type { Timeline } from '#shared/domain/timeline/timeline.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { formatDuration } from '#renderer/lib/format.ts';
import { Checkbox } from '#renderer/ui/inputs.tsx';
import { BARS, MARKER_CLASSES } from './appearance.ts';
import { getDuration } from './time-window.ts';
import type { Zoom } from './use-zoom.ts';

interface SummaryProps {
  timeline: Timeline;
  path: readonly Task[];
  onlyCritical: boolean;
  onOnlyCritical: (only: boolean) => void;
}

/** Above the chart: how long, how much, and which tasks decided how long. */
export function Summary({ timeline, path, onlyCritical, onOnlyCritical }: SummaryProps): ReactNode {
  const figures = {
    Time: formatDuration(getDuration(timeline)),
    Cost: formatUsd(timeline.cost),
    Tokens: formatTokens(timeline.cost),
  };
  const chain = path.map(({ id }) => id).join(' → ');
  return (
    <div className="flex shrink-0 items-center gap-6 border-b px-4 py-2">
      <dl className="flex min-w-0 flex-1 gap-8">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name} className="shrink-0">
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="font-medium tabular-nums">{figure}</dd>
          </div>
        ))}
        <div className="min-w-0">
          <dt
            className="flex items-center gap-1 text-xs text-muted"
            title="The chain of tasks that decided when the plan’s work ended"
          >
            <Zap className="size-3 text-accent" />
            Critical path
          </dt>
          <dd title={chain} className="truncate font-medium">
            {chain || 'No task has started'}
          </dd>
        </div>
      </dl>
      <Checkbox
        className="shrink-0"
        label="Only the critical path"
        disabled={!chain}
        checked={onlyCritical}
        onChange={(event) => onOnlyCritical(event.target.checked)}
      />
    </div>
  );
}

interface ControlsProps {
  zoom: Zoom;
  onZoom: (factor: number) => void;
  onFrameWork: () => void;
}

/** Under the chart: what the shapes mean, and the zoom. */
export function Controls({ zoom, onZoom, onFrameWork }: ControlsProps): ReactNode {
  const { whole, view, isZoomed } = zoom;
  return (
    <div className="flex h-9 shrink-0 items-center gap-1 border-t pr-2 pl-4">
      <ul
        aria-label="Legend"
        className="mr-auto flex items-center gap-3 pr-3 text-xs text-muted *:flex *:items-center *:gap-1.5"
      >
        {Object.values(BARS).map(({ word, classes }) => (
          <li key={word}>
            <span className={clsx('size-2.5 rounded-xs', classes)} />
            {word}
          </li>
        ))}
        <li>
          <span className={clsx(MARKER_CLASSES, 'scale-75')} />
          Decision
        </li>
      </ul>
      {isZoomed && (
        <input
          type="range"
          aria-label="Position in time"
          className="mr-2 h-1 w-64 min-w-0 appearance-none rounded-full bg-line-strong accent-primary"
          min={0}
          max={getDuration(whole) - getDuration(view)}
          step="any"
          value={view.start - whole.start}
          onChange={(event) => zoom.panTo(whole.start + event.target.valueAsNumber)}
        />
      )}
      <IconButton label="Zoom out" keys="-" icon={ZoomOut} onClick={() => onZoom(1 / 2)} />
      <IconButton label="Zoom in" keys="=" icon={ZoomIn} onClick={() => onZoom(2)} />
      <IconButton label="Zoom to the work" keys="w" icon={Hammer} onClick={onFrameWork} />
      <IconButton label="Show the whole plan" keys="0" icon={Maximize} onClick={zoom.reset} />
    </div>
  );
}

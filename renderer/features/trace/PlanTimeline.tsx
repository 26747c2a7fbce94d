import { useMemo, useState, type ReactNode } from 'react';
import type { TraceEntry } from '#shared/domain/events.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { Task } from '#shared/domain/task.ts';
import { buildTimeline } from '#shared/domain/timeline/timeline.ts';
import { navigate, type Route } from '#renderer/lib/route.ts';
import { createListCommands, createMoveCommand } from '#renderer/lib/commands/selection.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { usePlanTasks, useRepo } from '#renderer/lib/store/hooks.ts';
import { Loaded } from '#renderer/ui/states.tsx';
import { useNow } from '#renderer/ui/time.tsx';
import { Chart } from './Chart.tsx';
import { ItemDetails } from './ItemDetails.tsx';
import { buildLines, getWorkRange, type Item, type Line } from './lines.ts';
import { Controls, Summary } from './TimelineBars.tsx';
import { TimelineLine } from './TimelineLine.tsx';
import { usePlanTrace } from './use-plan-trace.ts';
import { useZoom } from './use-zoom.ts';

interface TimelineProps {
  repo: string;
  plan: Plan;
}

/** Returns the item to select on entering `line`: its first span that is not a wait. */
function findInitialItem(line: Line | undefined): Item | undefined {
  return line?.items.find((item) => 'span' in item && item.span.kind !== 'wait') ?? line?.items.at(-1);
}

/** The task, at the attempt or consultation that the item belongs to. */
function getItemRoute(repo: string, item: Item, task: Task | undefined): Route | null {
  if (!task) return null;
  const taskRoute = { screen: 'task', repo, taskKey: task.key } as const;
  const { attempt } = 'span' in item ? item.span : item.mark;
  if ('span' in item && item.span.record) return { ...taskRoute, tab: 'transcript', record: item.span.record };
  const record = task.attempts.find(({ number }) => number === attempt)?.record;
  return record ? { ...taskRoute, tab: 'review', record } : taskRoute;
}

function LoadedTimeline({ repo, plan, entries }: TimelineProps & { entries: TraceEntry[] }): ReactNode {
  const tasks = usePlanTasks(repo, plan.id);
  const isBusy = useRepo(repo, ({ live }) => live.busyPlanIds.includes(plan.id));
  const now = Math.max(useNow(isBusy ? 1_000 : null), entries.at(-1)?.at ?? 0);
  const [onlyCritical, setOnlyCritical] = useState(false);
  const [selectedId, setSelectedId] = useState<string>();
  const timeline = useMemo(() => buildTimeline(plan, tasks, entries, now), [plan, tasks, entries, now]);
  const lines = useMemo(() => buildLines(timeline, onlyCritical), [timeline, onlyCritical]);
  const tasksByKey = useMemo(() => new Map(tasks.map((task) => [task.key, task])), [tasks]);
  const zoom = useZoom(timeline);

  const lineIndex = lines.findIndex(({ items }) => items.some(({ id }) => id === selectedId));
  const inLine = lines[lineIndex]?.items ?? [];
  const position = inLine.findIndex(({ id }) => id === selectedId);
  const selected = inLine[position];
  const route = selected ? getItemRoute(repo, selected, tasksByKey.get(selected.key ?? '')) : null;

  function select(item: Item): void {
    setSelectedId(item.id);
    zoom.reveal(item);
  }
  const zoomBy = (factor: number): void => zoom.zoomBy(factor, zoom.getAnchor(selected));
  const frame = (): void => selected && zoom.frame(selected);
  const frameWork = (): void => zoom.frame(getWorkRange(timeline));
  const close = (): void => setSelectedId(undefined);

  const below = lines.find(({ items }, index) => index > lineIndex && items.length > 0);
  const above = lines.findLast(({ items }, index) => index < lineIndex && items.length > 0);
  useCommands('Timeline', [
    ...createListCommands('row', findInitialItem(below), findInitialItem(above), select),
    createMoveCommand('Later in the row', 'l', inLine[position + 1], select),
    createMoveCommand('Earlier in the row', 'h', inLine[position - 1], select),
    { title: 'Open the selected task', keys: 'o', disabled: !route, run: () => route && navigate(route) },
    { title: 'Close the details', keys: 'Escape', disabled: !selected, run: close },
    { title: 'Zoom in', keys: '=', otherKeys: '+', run: () => zoomBy(2) },
    { title: 'Zoom out', keys: '-', run: () => zoomBy(1 / 2) },
    { title: 'Zoom to the selection', keys: 'z', disabled: !selected, run: frame },
    { title: 'Zoom to the work', keys: 'w', run: frameWork },
    { title: 'Show the whole plan', keys: '0', run: zoom.reset },
    { title: 'Pan to earlier', keys: 'ArrowLeft', disabled: !zoom.isZoomed, run: () => zoom.panBy(-0.2) },
    { title: 'Pan to later', keys: 'ArrowRight', disabled: !zoom.isZoomed, run: () => zoom.panBy(0.2) },
    {
      title: onlyCritical ? 'Show every task' : 'Show only the critical path',
      keys: 'p',
      run: () => setOnlyCritical(!onlyCritical),
    },
  ]);

  return (
    <>
      <Summary
        timeline={timeline}
        path={timeline.criticalPath.flatMap((key) => tasksByKey.get(key) ?? [])}
        onlyCritical={onlyCritical}
        onOnlyCritical={setOnlyCritical}
      />
      <Chart zoom={zoom} lines={lines} activeIndex={lineIndex}>
        {(line) => (
          <TimelineLine
            repo={repo}
            line={line}
            title={tasksByKey.get(line.row?.key ?? '')?.spec.scope}
            view={zoom.view}
            selectedId={selectedId}
            onSelect={select}
          />
        )}
      </Chart>
      <Controls zoom={zoom} onZoom={zoomBy} onFrameWork={frameWork} />
      {selected && <ItemDetails repo={repo} item={selected} route={route} onFrame={frame} onClose={close} />}
    </>
  );
}

export function PlanTimeline({ repo, plan }: TimelineProps): ReactNode {
  return (
    <Loaded query={usePlanTrace(repo, plan.id)}>
      {(entries) => <LoadedTimeline repo={repo} plan={plan} entries={entries} />}
    </Loaded>
  );
}

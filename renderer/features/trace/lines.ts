import type { TaskKey } from '#shared/domain/task.ts';
import { sumCosts, type Cost } from '#shared/domain/usage.ts';
import type { TimelineMarker, Row, Span, Timeline } from '#shared/domain/timeline/timeline.ts';
import type { TimeRange } from './time-window.ts';

/** Something on the timeline that can be selected. Its id is stable while the plan runs. */
export type Item = TimeRange & { id: string; role: string; key: TaskKey | null; owner: string } & (
    { span: Span } | { mark: TimelineMarker }
  );

/** A lane's heading, or one of its rows. `cost` is null where no agent ran. */
export interface Line {
  role: string;
  cost: Cost | null;
  row: Row | null;
  items: Item[];
}

function sumRowCosts(rows: readonly Row[]): Cost | null {
  const usages = rows.flatMap(({ spans }) => spans.flatMap(({ usage }) => usage ?? []));
  return usages.length > 0 ? sumCosts(usages) : null;
}

function buildItems(role: string, { key, label: owner, spans, markers }: Row): Item[] {
  const common = { role, key, owner };
  const items: Item[] = [
    ...spans.map((span) => {
      const { kind, label, start, end } = span;
      return { ...common, id: JSON.stringify([role, key, kind, label, start]), start, end, span };
    }),
    ...markers.map((mark) => ({ ...common, id: String(mark.seq), start: mark.at, end: mark.at, mark })),
  ];
  return items.sort((a, b) => a.start - b.start);
}

export function buildLines({ lanes }: Timeline, onlyCritical: boolean): Line[] {
  return lanes.flatMap(({ role, rows }) => {
    const shown = rows.filter(({ critical }) => critical || !onlyCritical);
    if (shown.length === 0) return [];
    return [
      { role, cost: sumRowCosts(shown), row: null, items: [] },
      ...shown.map((row) => ({ role, cost: sumRowCosts([row]), row, items: buildItems(role, row) })),
    ];
  });
}

/** Up to the end of the last attempt or gate. A review that waited overnight would otherwise dwarf the rest. */
export function getWorkRange({ start, end, lanes }: Timeline): TimeRange {
  const work = lanes.flatMap(({ rows }) => rows.flatMap(({ spans }) => spans.filter(({ kind }) => kind !== 'wait')));
  return { start, end: work.length > 0 ? work.reduce((last, span) => Math.max(last, span.end), start) : end };
}

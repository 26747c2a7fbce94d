/** A range of time, in epoch milliseconds. */
export interface TimeRange {
  start: number;
  end: number;
}

const MIN_RANGE_MS = 50;
const [SECOND, MINUTE, HOUR, DAY] = [1_000, 60_000, 3_600_000, 86_400_000];
const ROUND_STEPS = [
  ...[10, 100].flatMap((unit) => [1, 2, 5].map((count) => count * unit)),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];
const MAX_TICK_COUNT = 7;

export const getDuration = ({ start, end }: TimeRange): number => end - start;

/** Slides the window inside the whole. Null means all of it, so that the view follows a plan that is still growing. */
export function clampRange(whole: TimeRange, start: number, requestedLength: number): TimeRange | null {
  const length = Math.max(requestedLength, MIN_RANGE_MS);
  if (length >= getDuration(whole)) return null;
  const from = Math.min(Math.max(start, whole.start), whole.end - length);
  return { start: from, end: from + length };
}

/** The instant at `anchor`, a fraction of the window's width, stays where it is. */
export function zoomRange(whole: TimeRange, view: TimeRange, factor: number, anchor: number): TimeRange | null {
  const length = Math.max(getDuration(view) / factor, MIN_RANGE_MS);
  return clampRange(whole, view.start + (getDuration(view) - length) * anchor, length);
}

export function getFraction(view: TimeRange, at: number): number {
  return (at - view.start) / getDuration(view);
}

/** Round times since the whole began, that are in view. */
export function listTicks(whole: TimeRange, view: TimeRange): number[] {
  const least = getDuration(view) / MAX_TICK_COUNT;
  const step = ROUND_STEPS.find((round) => round >= least) ?? Math.ceil(least / DAY) * DAY;
  const ticks: number[] = [];
  for (let tick = Math.ceil((view.start - whole.start) / step) * step; whole.start + tick <= view.end; tick += step)
    ticks.push(tick);
  return ticks;
}

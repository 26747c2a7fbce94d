import { useState } from 'react';
import { getFraction, getDuration, clampRange, zoomRange, type TimeRange } from './time-window.ts';

export interface Zoom {
  whole: TimeRange;
  view: TimeRange;
  isZoomed: boolean;
  /** `anchor` is a fraction of the view's width. */
  zoomBy: (factor: number, anchor: number) => void;
  /** By a fraction of the view's width. */
  panBy: (fraction: number) => void;
  panTo: (start: number) => void;
  reset: () => void;
  /** Fills the view with a range. */
  frame: (range: TimeRange) => void;
  /** Pans to a range that is out of view. */
  reveal: (range: TimeRange) => void;
  /** Where zooming keeps a range in view; the middle when there is none. */
  getAnchor: (range: TimeRange | undefined) => number;
}

/** Keeps what is at either end clear of the edge. */
const MARGIN = 0.02;

export function useZoom({ start, end }: TimeRange): Zoom {
  const whole = { start, end: start + Math.max(end - start, 100) * (1 + MARGIN) };
  const [chosen, setChosen] = useState<TimeRange | null>(null);
  const view = chosen ?? whole;
  // Wheel events come faster than renders, so each starts from the last one's result.
  const change = (next: (from: TimeRange) => TimeRange | null): void => setChosen((last) => next(last ?? whole));
  return {
    whole,
    view,
    isZoomed: chosen !== null,
    zoomBy: (factor, anchor) => change((from) => zoomRange(whole, from, factor, anchor)),
    panBy: (fraction) =>
      change((from) => clampRange(whole, from.start + getDuration(from) * fraction, getDuration(from))),
    panTo: (to) => change((from) => clampRange(whole, to, getDuration(from))),
    reset: () => setChosen(null),
    frame: (range) =>
      setChosen(clampRange(whole, range.start - getDuration(range) * MARGIN, getDuration(range) * (1 + 2 * MARGIN))),
    reveal: (range) =>
      change((from) =>
        range.end < from.start || range.start > from.end
          ? clampRange(whole, range.start - getDuration(from) / 4, getDuration(from))
          : chosen,
      ),
    getAnchor: (range) => {
      const fraction = range ? getFraction(view, (range.start + range.end) / 2) : -1;
      return fraction >= 0 && fraction <= 1 ? fraction : 0.5;
    },
  };
}

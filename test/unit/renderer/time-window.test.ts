import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getFraction, getDuration, listTicks, clampRange, zoomRange } from '#renderer/features/trace/time-window.ts';

const START = 1_800_000_000_000;
const wholes = fc
  .integer({ min: 1_000, max: 40 * 86_400_000 })
  .map((length) => ({ start: START, end: START + length }));
const fractions = fc.double({ min: 0, max: 1, noNaN: true });

test('zooming in keeps the instant under the pointer, and zooming out again shows the whole', () => {
  const property = fc.property(wholes, fractions, (whole, anchor) => {
    const view = zoomRange(whole, whole, 4, anchor)!;
    expect(getDuration(view) / getDuration(whole)).toBeCloseTo(0.25);
    expect(getFraction(view, whole.start + getDuration(whole) * anchor)).toBeCloseTo(anchor);
    expect(zoomRange(whole, view, 1 / 5, anchor)).toBeNull();
  });
  fc.assert(property, { seed: 5 });
});

test('panning stops at either end', () => {
  const whole = { start: 0, end: 1_000 };
  expect(clampRange(whole, -500, 200)).toEqual({ start: 0, end: 200 });
  expect(clampRange(whole, 950, 200)).toEqual({ start: 800, end: 1_000 });
});

test('the axis has a few ticks, all in view, at any zoom', () => {
  const property = fc.property(wholes, fractions, fc.integer({ min: 1, max: 30 }), (whole, anchor, doublings) => {
    const view = zoomRange(whole, whole, 2 ** doublings, anchor)!;
    const ticks = listTicks(whole, view).map((tick) => whole.start + tick);
    expect(ticks.length).toBeGreaterThanOrEqual(2);
    expect(ticks.length).toBeLessThanOrEqual(8);
    expect(ticks.filter((at) => at < view.start || at > view.end)).toEqual([]);
  });
  fc.assert(property, { seed: 5 });
});

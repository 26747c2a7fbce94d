import type { KeyboardEvent } from 'react';
import { NUMBER_CELL } from './draw.ts';

/** The toolbar and a file's header. */
const COVERED_HEIGHT = 76;

const listNumberCells = (within: Element): HTMLElement[] => [...within.querySelectorAll<HTMLElement>(NUMBER_CELL)];

/** Puts the focus on the first line in view, from where the arrow keys move it and Enter comments. */
export function focusFirstLine(scroller: HTMLElement): void {
  const top = scroller.getBoundingClientRect().top + COVERED_HEIGHT;
  listNumberCells(scroller)
    .find((cell) => cell.getBoundingClientRect().top >= top)
    ?.focus();
}

export function moveLineFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(event.target instanceof HTMLElement) || !event.target.matches(NUMBER_CELL)) return;
  event.preventDefault();
  const cells = listNumberCells(event.currentTarget);
  const next = cells[cells.indexOf(event.target) + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}

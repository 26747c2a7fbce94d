import { eastAsianWidth } from 'get-east-asian-width';
import { getSpanStyle, getSpanText, type Line, type Span } from './output.ts';
import { sanitizeLine } from './safe-text.ts';

type Rows = readonly (readonly Span[])[];

/** One long cell does not push the other rows' text off the screen. */
const MAX_COLUMN_WIDTH = 40;
/** Below this width, wrapping is left to the terminal. */
const MIN_WRAP_WIDTH = 24;

/** Approximates the display width of `text`. Exact libraries would double the load time of `jefe status`. */
function getStringWidth(text: string): number {
  return [...text].reduce((sum, character) => sum + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}

/** Aligned rows, one line each. */
export function formatTable(rows: Rows, indent = ''): Span[][] {
  const widths: number[] = [];
  const measured = rows.map((row) =>
    row.map((cell, column) => {
      const text = sanitizeLine(getSpanText(cell));
      const width = column < row.length - 1 ? getStringWidth(text) : 0;
      widths[column] = Math.max(widths[column] ?? 0, Math.min(width, MAX_COLUMN_WIDTH));
      return { text, style: getSpanStyle(cell), width };
    }),
  );
  return measured.map((row) => [
    indent,
    ...row.flatMap((cell, column): Span[] => {
      if (row.slice(column + 1).every(({ text }) => text === '')) return [cell];
      const columnWidth = widths[column] ?? 0;
      return columnWidth === 0 ? [] : [cell, ' '.repeat(Math.max(0, columnWidth - cell.width) + 2)];
    }),
  ]);
}

/** A table for stdout. On a terminal, a row's last cell wraps inside its column. */
export function formatWrappedTable(rows: Rows, indent = ''): Line[] {
  const lines = formatTable(rows, indent);
  if (!process.stdout.isTTY) return lines;
  return lines.flatMap((line): Line[] => {
    const [before, last = ''] = [line.slice(0, -1), line.at(-1)];
    const margin = getStringWidth(before.map(getSpanText).join(''));
    const availableWidth = process.stdout.columns - margin;
    if (availableWidth < MIN_WRAP_WIDTH) return [line];
    const pieces = getSpanText(last).match(
      new RegExp(`\\S.{0,${availableWidth - 1}}(?= |$)|\\S{${availableWidth}}`, 'gu'),
    ) ?? [''];
    return pieces.map((text, index) => [
      ...(index === 0 ? before : [' '.repeat(margin)]),
      { text, style: getSpanStyle(last) },
    ]);
  });
}

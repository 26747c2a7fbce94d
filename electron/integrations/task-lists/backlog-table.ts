import Papa from 'papaparse';
import { findColumns, assertItemCount, splitFiles, type Columns, type FoundItem } from './backlog-item.ts';
import { createLineError } from '#electron/platform/text/text-files.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header is sought, under titles and notes. */
const HEADER_LINES = 30;
const MAX_HEADER_LENGTH = 100_000;

interface Header {
  /** From 0. */
  line: number;
  delimiter: string;
  names: string[];
  columns: Columns;
}

const countNonBlankCells = (cells: readonly string[]): number => cells.filter((cell) => cell.trim()).length;

/** The row that names a text column and the most other things. "Title,My backlog" above it names fewer. */
function findHeader(lines: readonly string[]): Header | undefined {
  const candidates = lines.slice(0, HEADER_LINES).flatMap((text, line) =>
    DELIMITERS.flatMap((delimiter): Header[] => {
      const names = Papa.parse<string[]>(text.slice(0, MAX_HEADER_LENGTH), { delimiter }).data[0] ?? [];
      const columns = findColumns(names);
      return columns.description < 0 ? [] : [{ line, delimiter, names, columns }];
    }),
  );
  const countRecognizedColumns = ({ columns }: Header): number =>
    Object.values(columns).filter((index) => index >= 0).length;
  return candidates.sort(
    (a, b) =>
      countRecognizedColumns(b) - countRecognizedColumns(a) ||
      countNonBlankCells(b.names) - countNonBlankCells(a.names),
  )[0];
}

/** In typed text, a task that reads "Summary" or "Fix the name, title, and date" must not pass for a header. */
function isPlausibleHeader({ line, names, delimiter }: Header, lines: readonly string[]): boolean {
  if (names.length === 1) return lines.slice(0, line).join('').trim() === '' && !names[0]?.trim().endsWith(':');
  const isTypedProse =
    delimiter !== '|' && names.some((name) => name.trim().split(' ').length > 2 && name.startsWith(' '));
  return !isTypedProse && (lines.slice(line + 1).find((text) => text.trim()) ?? delimiter).includes(delimiter);
}

/** Markdown tables are read as rows between bars, without their rule or the prose around them. */
function isMarkdownFiller(cells: readonly string[], { delimiter }: Header): boolean {
  return delimiter === '|' && (cells.length === 1 || cells.every((cell) => /^[\s:-]*$/.test(cell)));
}

/** A spreadsheet's sums, under the items. */
function isTotal(cells: readonly string[], { columns }: Header): boolean {
  const text = cells[columns.description]?.trim() || cells.find((cell) => cell.trim());
  return /^\s*(grand |sub)?totals?:?\s*$/i.test(text ?? '');
}

function createItem(row: readonly string[], line: number, header: Header, sourceName: string): FoundItem {
  const { names, columns, delimiter } = header;
  // With a single column, a delimiter can only be part of the text.
  const cells = names.length === 1 ? [row.join(delimiter)] : row;
  if (countNonBlankCells(cells.slice(names.length)) > 0) {
    const cause = `this row has more cells than the header. Put text that contains "${delimiter}" in double quotes.`;
    throw createLineError(sourceName, line, cause, 'too_many_cells');
  }
  const cell = (column: number): string => cells[column]?.trim() ?? '';
  return {
    sourceLocation: `line ${line}`,
    id: cell(columns.id),
    description: cell(columns.description) || cell(columns.details),
    details: cell(columns.description) && cell(columns.details),
    files: splitFiles(cell(columns.files)),
  };
}

/** The rows under a header that has a Title, Summary or Description; null when there is no such header. */
export function readTableBacklog(text: string, sourceName: string, isSpreadsheet: boolean): FoundItem[] | null {
  const lines = text.split('\n');
  const header = findHeader(lines);
  if (!header || !(isSpreadsheet || isPlausibleHeader(header, lines))) return null;
  const items: FoundItem[] = [];
  let nextLine = header.line + 2;
  Papa.parse<string[]>(lines.slice(header.line + 1).join('\n'), {
    delimiter: header.delimiter,
    newline: '\n',
    step({ data: cells, errors }) {
      const line = nextLine;
      nextLine += cells.join('').split('\n').length;
      if (errors.length > 0)
        throw createLineError(
          sourceName,
          line,
          'a quote is not closed. Inside quotes, write " as "".',
          'unclosed_quote',
        );
      const repeatsHeader = cells.join() === header.names.join();
      if (countNonBlankCells(cells) === 0 || repeatsHeader || isTotal(cells, header) || isMarkdownFiller(cells, header))
        return;
      assertItemCount(items.push(createItem(cells, line, header, sourceName)), sourceName);
    },
  });
  return items;
}

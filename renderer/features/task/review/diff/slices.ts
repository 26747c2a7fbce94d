import type { FileDiff } from '#shared/api/changes.ts';
import type { LineLocation } from './comments.ts';

/** Neighbouring lines of a patch that start with the same character. */
export interface Run {
  mark: '@' | ' ' | '-' | '+';
  /** The position of its first line among the lines of the whole change. */
  from: number;
  count: number;
  oldLine: number;
  newLine: number;
  /** Git's "\ No newline at end of file" comes after it. */
  endsFile: boolean;
}

/** The part of a file that is drawn in one go. */
export interface Slice {
  runs: Run[];
  rows: number;
}

export const SLICE_ROWS = 24;

function* parseRuns({ outline, firstLine }: Pick<FileDiff, 'outline' | 'firstLine'>): Generator<Run> {
  let from = firstLine;
  let oldLine = 0;
  let newLine = 0;
  for (const [, oldStart, newStart, marks = '@', backslash] of outline.matchAll(/@(\d+),(\d+)|( +|-+|\++)(\\)?/g)) {
    if (oldStart) [oldLine, newLine] = [Number(oldStart), Number(newStart)];
    const mark = marks[0] as Run['mark'];
    yield { mark, from, count: marks.length, oldLine, newLine, endsFile: Boolean(backslash) };
    from += marks.length + (backslash ? 1 : 0);
    if (mark === ' ' || mark === '-') oldLine += marks.length;
    if (mark === ' ' || mark === '+') newLine += marks.length;
  }
}

/**
 * Removed lines stay with the lines that replace them, to be compared word by word. A long replacement does so
 * only side by side: in one column, removed and added slices would alternate.
 */
function groupRuns(runs: Iterable<Run>, split: boolean): Run[][] {
  const groups: Run[][] = [];
  for (const run of runs) {
    const previous = groups.at(-1)?.at(-1);
    const replaces = previous?.mark === '-' && run.mark === '+';
    if (replaces && (split || Math.max(previous.count, run.count) <= SLICE_ROWS)) groups.at(-1)?.push(run);
    else groups.push([run]);
  }
  return groups;
}

function sliceRun(run: Run, offset: number): Run {
  return {
    mark: run.mark,
    from: run.from + offset,
    count: Math.min(SLICE_ROWS, run.count - offset),
    oldLine: run.oldLine + (run.mark === '+' ? 0 : offset),
    newLine: run.newLine + (run.mark === '-' ? 0 : offset),
    endsFile: run.endsFile && offset + SLICE_ROWS >= run.count,
  };
}

export function buildSlices(file: Pick<FileDiff, 'outline' | 'firstLine'>, split: boolean): Slice[] {
  const slices: Slice[] = [];
  for (const group of groupRuns(parseRuns(file), split)) {
    for (let offset = 0; group.some((run) => run.count > offset); offset += SLICE_ROWS) {
      const runs = group.filter((run) => run.count > offset).map((run) => sliceRun(run, offset));
      const rows = runs.reduce((sum, { count }) => (split ? Math.max(sum, count) : sum + count), 0);
      const last = slices.at(-1);
      if (last && last.rows + rows <= SLICE_ROWS) {
        last.runs.push(...runs);
        last.rows += rows;
      } else {
        slices.push({ runs, rows });
      }
    }
  }
  return slices;
}

export function containsLine({ runs }: Slice, { side, line }: LineLocation): boolean {
  return runs.some((run) => {
    const first = run[`${side}Line`];
    return (run.mark === ' ' || run.mark === (side === 'old' ? '-' : '+')) && line >= first && line < first + run.count;
  });
}

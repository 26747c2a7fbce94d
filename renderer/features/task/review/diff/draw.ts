import { html } from 'diff2html/lib-esm/diff2html.js';
import { LineType, type DiffBlock, type DiffFile, type DiffLine } from 'diff2html/lib-esm/types.js';
import type { LineLocation } from './comments.ts';
import { escapeInvisible } from '#renderer/lib/text.ts';
import type { PatchLines } from './patch-lines.ts';
import type { Run, Slice } from './slices.ts';

/** Comparing word by word is quadratic at worst; past these a changed line is only coloured. */
const WORD_LIMITS = { maxLineLengthHighlight: 600, maxEditLengthHighlight: 60, highlightBudget: 200_000 };

function createDiffLines(run: Run, lines: PatchLines): DiffLine[] {
  return Array.from({ length: run.count }, (_, index): DiffLine => {
    const [oldNumber, newNumber] = [run.oldLine + index, run.newLine + index];
    const text = {
      content: escapeInvisible(lines.getLine(run.from + index)),
      noNewline: run.endsFile && index === run.count - 1 ? '\\ No newline at end of file' : undefined,
    };
    if (run.mark === '+') return { ...text, type: LineType.INSERT, oldNumber: undefined, newNumber };
    if (run.mark === '-') return { ...text, type: LineType.DELETE, oldNumber, newNumber: undefined };
    return { ...text, type: LineType.CONTEXT, oldNumber, newNumber };
  });
}

function createDiffBlocks({ runs }: Slice, lines: PatchLines): DiffBlock[] {
  const blocks: DiffBlock[] = [];
  for (const run of runs) {
    if (run.mark === '@' || blocks.length === 0) {
      // A slice that starts inside a hunk gets a header too, which the style sheet hides: highlighting reads it.
      const newStartLine = runs[1]?.mark === '+' && run.mark === '-' ? runs[1].newLine : run.newLine;
      const header =
        run.mark === '@' ? escapeInvisible(lines.getLine(run.from)) : `@@ -${run.oldLine} +${newStartLine} @@`;
      blocks.push({ header, oldStartLine: run.oldLine, newStartLine, lines: [] });
    }
    if (run.mark !== '@') blocks.at(-1)?.lines.push(...createDiffLines(run, lines));
  }
  return blocks;
}

function markNumberCell(cell: HTMLTableCellElement): void {
  const [first = '', second] = cell.children.length
    ? [...cell.children].map((number) => number.textContent)
    : [cell.textContent.trim()];
  const line = second || first;
  if (!line) return;
  const side = second || cell.cellIndex > 0 ? 'new' : 'old';
  const unchanged = cell.classList.contains('d2h-cntx');
  // Beside an unchanged line, both numbers stand for the same line; the new one is what the agent will find.
  if (side === 'old' && unchanged) return;
  Object.assign(cell.dataset, { side, line });
  cell.tabIndex = -1;
  cell.title = `Comment on ${side === 'old' ? 'removed ' : ''}line ${line}`;
}

/** diff2html escapes the text. It is given no file name, since the header is drawn elsewhere. */
export function drawSlice(target: HTMLElement, slice: Slice, lines: PatchLines, split: boolean): void {
  const file: DiffFile = {
    oldName: '',
    newName: '',
    addedLines: 0,
    deletedLines: 0,
    isCombined: false,
    isGitDiff: true,
    language: '',
    blocks: createDiffBlocks(slice, lines),
  };
  const outputFormat = split ? 'side-by-side' : 'line-by-line';
  target.innerHTML = html([file], { ...WORD_LIMITS, outputFormat, drawFileList: false, wrapLines: true });
  target.querySelector('.d2h-file-header')?.remove();
  target.querySelector('.d2h-file-wrapper')?.removeAttribute('id');
  target.querySelectorAll<HTMLTableCellElement>('td[class*=linenumber]').forEach(markNumberCell);
}

export const NUMBER_CELL = 'td[data-line]';

export function findNumberCell(target: Element, { side, line }: LineLocation): HTMLElement | null {
  return target.querySelector(`td[data-side="${side}"][data-line="${line}"]`);
}

export function getCellLine(cell: HTMLElement): LineLocation & { quote: string } {
  const quote = cell.nextElementSibling?.querySelector('.d2h-code-line-ctn')?.textContent ?? '';
  const side = cell.dataset.side === 'old' ? 'old' : 'new';
  return { side, line: Number(cell.dataset.line), quote: quote.trim().slice(0, 200) };
}

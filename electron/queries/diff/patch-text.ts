import type { FileDiff } from '#shared/api/changes.ts';
import { LINES_PER_PAGE } from '#shared/api/diff-pages.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { hasTypeChanged, type Diff } from './file-diffs.ts';
import { readMaskedLines } from './masked-lines.ts';

/** As in git, a name that could be taken for more of the patch is quoted. */
function quotePath(name: string): string {
  // oxlint-disable-next-line no-control-regex -- control characters are what is being escaped
  const escaped = name.replace(/["\\\0-\x1f\x7f]/g, (sign) => `\\${sign.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === name ? name : `"${escaped}"`;
}

function formatModeLines({ status, oldMode, newMode }: FileDiff): string[] {
  if (status === 'added') return [`new file mode ${newMode}`];
  if (status === 'deleted') return [`deleted file mode ${oldMode}`];
  return oldMode === newMode ? [] : [`old mode ${oldMode}`, `new mode ${newMode}`];
}

function formatHeader(file: FileDiff, hasLines: boolean): string {
  const names = [quotePath(`a/${file.oldPath ?? file.path}`), quotePath(`b/${file.path}`)];
  const before = file.status === 'added' ? '/dev/null' : names[0];
  const after = file.status === 'deleted' ? '/dev/null' : names[1];
  const lines = [`diff --git ${names.join(' ')}`, ...formatModeLines(file)];
  if (file.oldPath) lines.push(`rename from ${quotePath(file.oldPath)}`, `rename to ${quotePath(file.path)}`);
  if (file.kind === 'binary' || file.kind === 'image') lines.push(`Binary files ${before} and ${after} differ`);
  if (file.kind === 'too_large') lines.push(`Files ${before} and ${after} differ, and are too large to show`);
  if (hasLines) lines.push(`--- ${before}`, `+++ ${after}`);
  return `${lines.join('\n')}\n`;
}

/** A file that changed its type is printed as git does: deleted, then added. */
function splitTypeChange(
  file: FileDiff,
  lines: readonly string[],
  end: number,
): [file: FileDiff, start: number, end: number][] {
  if (!hasTypeChanged(file)) return [[file, file.firstLine, end]];
  let middle = file.firstLine;
  while (middle < end && !lines[middle]?.startsWith('@@ -0,0 ')) middle++;
  return [
    [{ ...file, status: 'deleted' }, file.firstLine, middle],
    [{ ...file, status: 'added' }, middle, end],
  ];
}

export async function* streamPatchText({ files, lines }: Diff): AsyncGenerator<string> {
  const parts = (await maskSecretsDeep(files)).flatMap((file, index) =>
    splitTypeChange(file, lines, files[index + 1]?.firstLine ?? lines.length),
  );
  for (const [file, start, end] of parts) {
    yield formatHeader(file, end > start);
    for (let from = start; from < end; from += LINES_PER_PAGE) {
      yield `${(await readMaskedLines(lines, from, Math.min(end, from + LINES_PER_PAGE))).join('\n')}\n`;
    }
  }
}

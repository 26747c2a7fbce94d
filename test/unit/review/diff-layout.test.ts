import { expect, test } from 'vitest';
import type { FileDiff } from '#shared/api/changes.ts';
import { toReviewComment, type LineComment } from '#renderer/features/task/review/diff/comments.ts';
import { groupNotesByPath, listFileNotes, buildRows } from '#renderer/features/task/review/diff/rows.ts';
import { buildSlices } from '#renderer/features/task/review/diff/slices.ts';
import { buildTreeRows } from '#renderer/features/task/review/diff/tree-rows.ts';
import { escapeInvisible } from '#renderer/lib/text.ts';

const file = {
  path: 'a.js',
  oldBlob: 'old',
  newBlob: 'new',
  firstLine: 0,
  outline: `@0,1${'+'.repeat(100)}`,
} as FileDiff;
const comment: LineComment = {
  id: 'c',
  path: 'a.js',
  side: 'new',
  line: 60,
  blob: 'new',
  quote: 'x = 1',
  text: 'Why?',
  editing: false,
};

test('a comment names its line only where the agent will find that line', () => {
  expect(toReviewComment(comment, file)).toEqual({ path: 'a.js', line: 60, text: 'Why?' });
  expect(toReviewComment({ ...comment, side: 'old', blob: 'old' }, file)).toEqual({
    path: 'a.js',
    text: 'On the removed line "x = 1": Why?',
  });
  expect(toReviewComment({ ...comment, blob: 'older' }, file)).toEqual({
    path: 'a.js',
    text: 'On the earlier line "x = 1": Why?',
  });
});

test('a note goes under its line, or at the top of its file when that line is not shown', () => {
  const findings = [{ line: 1 }, { line: 500 }, {}].map((location) => ({ ...location, path: 'a.js', message: 'Look' }));
  const gate = { name: 'secrets', status: 'failed', summary: '', findings } as const;
  const notes = listFileNotes(file, groupNotesByPath([gate], [comment, { ...comment, id: 'outdated', blob: 'older' }]));
  const { rows } = buildRows([{ file, slices: buildSlices(file, false), notes, collapsed: false }], 'unified');
  const placed = rows.flatMap((row) =>
    'notes' in row && row.notes ? [[row.kind, ...row.notes.map(({ id }) => id)]] : [],
  );
  expect(placed).toEqual([
    ['details', 'secrets 1', 'secrets 2', 'outdated'],
    ['slice', 'secrets 0'],
    ['slice', 'c'],
  ]);
});

test('the tree joins a chain of single directories, and hides the contents of a collapsed one', () => {
  const paths = new Map(['a/b/c/one.js', 'a/b/c/two.js', 'd/three.js', 'top.js'].entries());
  const names = (closed: string[]) =>
    buildTreeRows(paths, new Set(closed)).map(({ name, depth }) => ' '.repeat(depth) + name);
  expect(names([])).toEqual(['a/b/c', ' one.js', ' two.js', 'd', ' three.js', 'top.js']);
  expect(names(['a/b/c/'])).toEqual(['a/b/c', 'd', ' three.js', 'top.js']);
});

test('characters that hide or reorder code are spelled out', () => {
  expect(escapeInvisible('a\u202eb\u200b\0\r\té😀')).toBe('a‹U+202E›b‹U+200B›␀␍\té😀');
});

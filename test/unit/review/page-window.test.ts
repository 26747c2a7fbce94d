import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPage } from '#electron/registry/lines.ts';
import { createPageWindow } from '#renderer/entities/record/page-window.ts';
import { formatToolInput, buildTranscriptRows } from '#renderer/entities/record/transcript-rows.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

const KEPT = 600_000;
const LINE_BYTES = 1_000;
const lines = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => `${`${from + index}`.padEnd(LINE_BYTES - 1)}\n`).join('');

function openFile(count: number, from?: number) {
  const path = join(makeTempDirectory(), 'log');
  writeFileSync(path, lines(0, count));
  const file = { path, reads: 0, failing: false };
  const shown = createPageWindow(
    async (position) => {
      if (file.failing) throw new Error('Not connected.');
      file.reads++;
      return readPage(path, position);
    },
    from,
    KEPT,
  );
  /** The first and last line loaded, after checking that none between is missing or repeated. */
  function getLineRange() {
    const text = Buffer.concat(shown.store.getState().pages!.map(({ content }) => content)).toString();
    const first = Number.parseInt(text);
    const end = first + text.length / LINE_BYTES;
    expect(text === lines(first, end)).toBe(true);
    expect(text.length).toBeLessThanOrEqual(KEPT);
    return [first, end - 1];
  }
  return { file, shown, getLineRange };
}

test('a window starts at the end, follows what is added, and drops what is far behind', async () => {
  const { file, shown, getLineRange } = openFile(1_000);
  await shown.refresh();
  expect(getLineRange()[1]).toBe(999);
  for (let count = 1_000; count < 2_000; count += 200) {
    appendFileSync(file.path, lines(count, count + 200));
    await shown.refresh();
    expect(getLineRange()[1]).toBe(count + 199);
  }
});

test('a flood is skipped over, and many calls to refresh make few reads', async () => {
  const { file, shown, getLineRange } = openFile(10);
  await shown.refresh();
  appendFileSync(file.path, lines(10, 10_000));
  await Promise.all(Array.from({ length: 100 }, () => shown.refresh()));
  expect(getLineRange()[1]).toBe(9_999);
  expect(file.reads).toBe(3);
});

test('reading back to the start stops following the end, and reading on finds it again', async () => {
  const { file, shown, getLineRange } = openFile(2_000);
  await shown.refresh();
  while (getLineRange()[0]! > 0) await shown.loadEarlier();
  appendFileSync(file.path, lines(2_000, 2_001));
  await shown.refresh();
  expect(getLineRange()[0]).toBe(0);
  while (!shown.store.getState().following) await shown.loadLater();
  expect(getLineRange()[1]).toBe(2_000);
});

test('a window can start at a match, and keeps its pages through a failed read', async () => {
  const { file, shown, getLineRange } = openFile(2_000, 500 * LINE_BYTES);
  await shown.refresh();
  file.failing = true;
  await shown.loadLater();
  expect(shown.store.getState().error).toBe('Not connected.');
  expect(getLineRange()[0]).toBe(500);
  file.failing = false;
  await shown.loadLatest();
  expect(shown.store.getState()).toMatchObject({ error: null, following: true });
  expect(getLineRange()[1]).toBe(1_999);
});

test('a tool call and its result share a row, across pages and when ids are used again', () => {
  const call = (id: string, title: string) =>
    ({ type: 'tool_call', at: 0, id, name: 'Bash', title, input: '' }) as const;
  const result = (id: string, output: string) => ({ type: 'tool_result', at: 0, id, output, failed: false }) as const;
  const rows = buildTranscriptRows([
    { start: 0, end: 9, size: 20, content: [result('0', 'orphan'), call('1', 'first'), call('2', 'unfinished')] },
    { start: 9, end: 20, size: 20, content: [result('1', 'one'), call('1', 'second'), result('1', 'two')] },
  ]);
  expect(rows.map((row) => row.type === 'tool' && [row.call?.title, row.result?.output])).toEqual([
    [undefined, 'orphan'],
    ['first', 'one'],
    ['unfinished', undefined],
    ['second', 'two'],
  ]);
});

test('a tool’s input is shown field by field, or as it came when it is no whole object', () => {
  expect(formatToolInput('{"path":"a.txt","content":"one\\ntwo","limit":5}')).toBe(
    'path: a.txt\ncontent:\none\ntwo\nlimit: 5',
  );
  for (const input of ['npm test', '{"content":"cut sho', 'null', '[1]']) expect(formatToolInput(input)).toBe(input);
});

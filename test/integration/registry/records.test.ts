import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import type { Page } from '#shared/api/history.ts';
import { LIMITS } from '#shared/util/limits.ts';
import type { AgentEvent, TranscriptEntry } from '#shared/domain/agent.ts';
import { truncateMiddle } from '#electron/registry/truncation.ts';
import { readLogTail, openLog, readLogPage } from '#electron/registry/logs.ts';
import type { PageRequest } from '#electron/registry/lines.ts';
import { getRecordFile, getRecordsRoot, readRecordText, writeRecordText } from '#electron/registry/records.ts';
import { openTranscript, readTranscriptPage, searchTranscript } from '#electron/registry/transcripts.ts';
import { MASK } from '#shared/util/mask.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { readContents, createStorePath } from './store.ts';

async function storeLog(chunks: Iterable<string>) {
  const store = createStorePath();
  const log = openLog(store, 'id');
  for (const chunk of chunks) await log.append(chunk);
  await log.close();
  return store;
}

async function storeTranscript(events: AgentEvent[]) {
  const store = createStorePath();
  const told: TranscriptEntry[] = [];
  const transcript = openTranscript(store, 'id', (entries) => told.push(...entries));
  for (const event of events) await transcript.append(event);
  await transcript.close();
  return { store, told };
}

/** Every page, oldest first, which must come to the same whichever end the reader starts from. */
async function readAllPages<Content>(read: (request: PageRequest) => Promise<Page<Content>>) {
  const forwards = [await read({ after: 0 })];
  while (forwards.at(-1)!.end < forwards[0]!.size) forwards.push(await read({ after: forwards.at(-1)!.end }));
  const backwards = [await read({})];
  while (backwards[0]!.start > 0) backwards.unshift(await read({ before: backwards[0]!.start }));
  return [forwards, backwards].map((pages) => pages.map(({ content }) => content));
}

const readLogText = async (store: string) => (await readLogPage(store, 'id', {})).content;

describe('a log', () => {
  test('is plain lines, however the output was split into chunks', async () => {
    const output = '\x1b[31mred\x1b[0m\r\n10%\r100%\nnaïve\r\n\nlast';
    const cutAnywhere = fc.asyncProperty(fc.array(fc.nat(output.length), { maxLength: 6 }), async (cuts) => {
      const edges = [0, ...cuts.toSorted((a, b) => a - b)];
      const store = await storeLog(edges.map((edge, index) => output.slice(edge, edges[index + 1])));
      expect(await readLogText(store)).toBe('red\n10%\n100%\nnaïve\n\nlast\n');
    });
    await fc.assert(cutAnywhere, { seed: 1, numRuns: 60 });
  });

  test('can be read while it grows', async () => {
    const store = createStorePath();
    const log = openLog(store, 'id');
    expect(await readLogPage(store, 'id', {})).toEqual({ content: '', start: 0, end: 0, size: 0 });
    await log.append('first\nsec');
    await expect.poll(() => readLogText(store), { timeout: 30_000 }).toBe('first\n');
    await log.append('ond\n');
    await log.close();
    expect(await readLogPage(store, 'id', { after: 6 })).toEqual({ content: 'second\n', start: 6, end: 13, size: 13 });
  });

  test('is read by page from either end, with each line once', async () => {
    const text = Array.from({ length: 40_000 }, (_, index) => `línea ${index} 日本語\n`).join('');
    const store = await storeLog([text]);
    for (const pages of await readAllPages((request) => readLogPage(store, 'id', request))) {
      expect(pages.length).toBeGreaterThan(3);
      expect(pages.join('') === text).toBe(true);
    }
    expect(await readLogTail(store, 'id', 10)).toBe('39999 日本語\n');
  });

  test('wraps a line of a megabyte and loses no character of it', async () => {
    const line = `a${'🙂'.repeat(250_000)}`;
    const store = await storeLog([line]);
    for (const pages of await readAllPages((request) => readLogPage(store, 'id', request))) {
      expect(pages.join('').replaceAll('\n', '') === line).toBe(true);
    }
  });

  test('past the limit keeps the beginning and the end, and says so', async () => {
    const chunk = `${'some output '.repeat(80)}\n`.repeat(60);
    const middle = Array.from({ length: Math.ceil((1.1 * LIMITS.storedOutputBytes) / chunk.length) }, () => chunk);
    const store = await storeLog(['the start\n', ...middle, 'the failure\n']);
    const { size } = statSync(getRecordFile(store, 'id', 'log'));
    expect(size).toBeLessThanOrEqual(LIMITS.storedOutputBytes);
    expect((await readLogPage(store, 'id', { after: 0 })).content).toMatch(/^the start\n/);
    const end = await readLogTail(store, 'id', 2 ** 20 + 2_000);
    expect([end.includes('[Jefe stores at most 64 MiB of output.'), end.endsWith('the failure\n')]).toEqual([
      true,
      true,
    ]);
  });

  test('that cannot be stored ends with a clear error', async () => {
    const store = createStorePath();
    mkdirSync(store);
    writeFileSync(getRecordsRoot(store), '');
    const log = openLog(store, 'id');
    await log.append('lost\n');
    await expect(log.close()).rejects.toThrow(matchError('store_write_failed', 'output.log'));
  });
});

describe('a transcript', () => {
  const said = (count: number) =>
    Array.from({ length: count }, (_, index): AgentEvent => ({
      type: 'text',
      text: `Step ${index} ${'é '.repeat(90)}`,
    }));

  test('is read by page from either end, with each entry once', async () => {
    const { store, told } = await storeTranscript(said(3_000));
    expect(told).toMatchObject(said(3_000));
    for (const pages of await readAllPages((request) => readTranscriptPage(store, 'id', request))) {
      expect(pages.length).toBeGreaterThan(3);
      expect(pages.flat()).toEqual(told);
    }
  });

  test('keeps both ends of a huge entry, and it still fits a page', async () => {
    const huge = `start ${'\x01 '.repeat(500_000)}end`;
    const { store } = await storeTranscript([{ type: 'tool_call', id: huge, name: huge, title: huge, input: huge }]);
    const { content } = await readTranscriptPage(store, 'id', {});
    expect(content).toMatchObject([{ input: expect.stringMatching(/^start .*Jefe left out 967,\d+ .*end$/s) }]);
  });

  test('is searched in any case, and a match leads to its page', async () => {
    const call = { type: 'tool_call', id: '1', name: 'Bash', title: 'Run', input: 'grep "Needle.*"' } as const;
    const result = { type: 'tool_result', id: '1', output: 'a "NEEDLE.*" here', failed: false } as const;
    const { store } = await storeTranscript([...said(2_000), call, ...said(5), result]);
    const { matches, more } = await searchTranscript(store, 'id', '"needle.*"');
    expect([matches.map(({ entry }) => entry), more]).toMatchObject([[call, result], false]);
    expect((await readTranscriptPage(store, 'id', { after: matches[1]!.offset })).content).toMatchObject([result]);
    expect(await searchTranscript(store, 'id', 'tool_call')).toEqual({ matches: [], more: false });
    expect(await searchTranscript(store, 'id', 'step')).toMatchObject({ matches: { length: 200 }, more: true });
  });

  test('stays readable when a crash tore its end', async () => {
    const { store, told } = await storeTranscript(said(2));
    appendFileSync(getRecordFile(store, 'id', 'transcript'), '{"at":1,"ty\0\0\n{"at"');
    expect((await readTranscriptPage(store, 'id', {})).content).toEqual(told);
  });
});

describe('a secret never reaches the disk', () => {
  const stored = (store: string) => Object.values(readContents(store)).join('');

  test('in a prompt or a report', async () => {
    const store = createStorePath();
    await writeRecordText(store, 'id', 'report', `Use ${TOKEN} here.`);
    expect(await readRecordText(store, 'id', 'report')).toBe(`Use ${MASK} here.`);
    expect(await readRecordText(store, 'id', 'prompt')).toBe('');
  });

  test('in a log, split between chunks, colored, or where a long line is wrapped', async () => {
    const wrapped = `${'a '.repeat(16 * 1024 - 10)}${TOKEN}\n`;
    const store = await storeLog([`key ${TOKEN.slice(0, 9)}`, `${TOKEN.slice(9)}\n\x1b[1m${TOKEN}\x1b[0m\n`, wrapped]);
    expect((await readLogText(store)).split(MASK)).toHaveLength(4);
    expect(stored(store)).not.toContain(TOKEN.slice(-12));
  });

  test('in a transcript, or in what watchers are told', async () => {
    const cutThere = `${'a '.repeat(8 * 1024 - 10)}${TOKEN}${' b'.repeat(20_000)}`;
    const { store, told } = await storeTranscript([
      { type: 'tool_call', id: '1', name: 'Bash', title: `echo ${TOKEN}`, input: JSON.stringify({ a: `\n${TOKEN}` }) },
      { type: 'tool_result', id: '1', output: cutThere, failed: false },
    ]);
    expect(told).toHaveLength(2);
    expect(stored(store) + JSON.stringify(told)).not.toContain(TOKEN.slice(0, 12));
  });

  test("as a key's short last line, in an entry of its own or without the key's header", async () => {
    const body = ['a', 'b'].map((seed) => createHash('sha384').update(seed).digest('base64'));
    const lines = [...body, 'Zk3Qm8Rv1Tx6Yb==', 'done'].map((line) => `${line}\n`);
    const expected = `${MASK}\n${MASK}\n${MASK}\ndone\n`;
    const { told } = await storeTranscript(lines.map((text) => ({ type: 'text', text })));
    expect(told.map((entry) => (entry.type === 'text' ? entry.text : '')).join('')).toBe(expected);
    expect(await readLogText(await storeLog(lines))).toBe(expected);
  });

  test('as a private key, wherever the output pauses in it or ends', async () => {
    const body = ['a', 'b'].map((seed) => createHash('sha384').update(seed).digest('base64'));
    const armour = (word: string) => `-----${word} PRIVATE KEY-----`;
    const lines = [armour('BEGIN'), ...body, 'Zk3Qm8Rv1Tx6Yb==', armour('END')].map((line) => `${line}\n`);
    // So much output is stored at once, without waiting for more.
    const filler = 'some output\n'.repeat(25_000);
    for (let cut = 1; cut < lines.length; cut++) {
      const store = await storeLog([filler + lines.slice(0, cut).join(''), ...lines.slice(cut), lines[0]!, lines[1]!]);
      const end = await readLogTail(store, 'id', 400);
      expect(lines.filter((line) => end.includes(line))).toEqual([lines[0], lines.at(-1)]);
      expect(end.endsWith(`${lines[0]}${MASK}\n`)).toBe(true);
    }
  });
});

test('an id cannot lead out of the records directory', async () => {
  await expect(readRecordText(createStorePath(), '../..', 'prompt')).rejects.toThrow('not the id of a record');
});

test('truncating a text splits no character', () => {
  for (const start of ['', 'a'])
    expect(truncateMiddle(`${start}${'🙂'.repeat(20_000)}${start}`, 20_000).isWellFormed()).toBe(true);
});

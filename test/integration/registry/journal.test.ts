import { execFileSync } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { FORMAT } from '#electron/registry/formats.ts';
import { createEmptyState } from '#shared/domain/state.ts';
import { UserError } from '#shared/util/errors.ts';
import { openLog } from '#electron/registry/logs.ts';
import { loadState, readState } from '#electron/registry/read-state.ts';
import { writeRecordText } from '#electron/registry/records.ts';
import { getCheckpointPath, getJournalPath } from '#electron/registry/store-files.ts';
import {
  makePendingLaunchEvent,
  makeTransitionEvent,
  makeLogEvent,
  makeAttemptStartEvent,
} from '#test/support/history.ts';
import { readContents, createStorePath, openStore, listPaths } from './store.ts';
import fs, { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';

const posixTest = test.skipIf(process.platform === 'win32');

/** Four lines after the header, with five events. */
async function appendSampleEvents() {
  const store = createStorePath();
  const registry = await openStore(store);
  registry.appendEvents(makePendingLaunchEvent('a', 'b'));
  registry.appendEvents(makeAttemptStartEvent('plan/a'), makeLogEvent('Naïve 日本語 \u2028 🙂\nsecond line'));
  registry.appendEvents(makeTransitionEvent('plan/a', 'verifying'));
  registry.appendEvents(makeTransitionEvent('plan/b', 'cancelled'));
  await registry.close();
  return { store, state: registry.state, journal: readFileSync(getJournalPath(store)) };
}

let recorded: ReturnType<typeof appendSampleEvents> | undefined;

async function createStoreWithEvents() {
  const original = await (recorded ??= appendSampleEvents());
  const store = createStorePath();
  cpSync(original.store, store, { recursive: true });
  return { ...original, store };
}

function spyOnSync(sync: (file: number) => void) {
  const spy = vi.spyOn(fs, 'fdatasyncSync').mockImplementation(sync);
  syncBuiltinESMExports();
  const restore = () => (spy.mockRestore(), syncBuiltinESMExports());
  onTestFinished(restore);
  return restore;
}

describe('appending', () => {
  test('an event is written and synced before the state or a listener sees it', async () => {
    const store = createStorePath();
    const registry = await openStore(store);
    const steps: string[] = [];
    spyOnSync(() => {
      const written = readFileSync(getJournalPath(store), 'utf8').includes('plan.launched');
      steps.push(`sync: written ${written}, tasks ${registry.state.tasks.size}`);
    });
    registry.subscribe(() => steps.push(`listener: tasks ${registry.state.tasks.size}`));
    registry.appendEvents(makePendingLaunchEvent('a'));
    expect(steps).toEqual(['sync: written true, tasks 0', 'listener: tasks 1']);
  });

  test('an event whose sync fails has no effect, now or after a restart', async () => {
    const { store, state, journal } = await createStoreWithEvents();
    const registry = await openStore(store);
    const restore = spyOnSync(() => {
      throw new Error('EIO: i/o error');
    });
    expect(() => registry.appendEvents(makeTransitionEvent('plan/a', 'verified'))).toThrow(
      matchError('store_write_failed', 'journal.jsonl', 'EIO'),
    );
    restore();
    expect(registry.state).toEqual(state);
    expect(readFileSync(getJournalPath(store))).toEqual(journal);
    registry.appendEvents(makeTransitionEvent('plan/a', 'blocked'));
    expect(await readState(store)).toEqual(registry.state);
  });

  test('a batch with one illegal event is rejected whole', async () => {
    const { store, state, journal } = await createStoreWithEvents();
    const registry = await openStore(store);
    const legal = makeTransitionEvent('plan/a', 'verified');
    expect(() => registry.appendEvents(legal, makeTransitionEvent('plan/b', 'pending'))).toThrow(
      'cannot transition from cancelled to pending',
    );
    expect(() => registry.appendEvents(legal, makeTransitionEvent('plan/a', 'done'))).toThrow(
      'cannot transition from verified to done',
    );
    expect(() => registry.appendEvents(legal, makeTransitionEvent('plan/c', 'blocked'))).toThrow(
      'There is no task "plan/c"',
    );
    expect(() => registry.appendEvents(legal, makePendingLaunchEvent('c'))).toThrow('already launched');
    expect(registry.state).toEqual(state);
    expect(readFileSync(getJournalPath(store))).toEqual(journal);
  });

  test('listeners receive batches in order, even when one of them appends', async () => {
    const registry = await openStore(createStorePath());
    const heard: number[] = [];
    registry.subscribe(([event]) => void (event!.seq === 1 && registry.appendEvents(makeLogEvent('Second.'))));
    registry.subscribe(([event]) => heard.push(event!.seq));
    registry.appendEvents(makeLogEvent('First.'));
    expect(heard).toEqual([1, 2]);
  });

  posixTest('only the owner can read the store, even in a world-readable directory', async () => {
    const store = createStorePath();
    mkdirSync(store, { mode: 0o755 });
    const registry = await openStore(store);
    registry.appendEvents(makeLogEvent('long '.repeat(120_000)));
    await writeRecordText(store, 'one', 'prompt', 'A prompt');
    const log = openLog(store, 'two');
    await log.append('Output\n');
    await Promise.all([log.close(), registry.close()]);
    const paths = [store, ...listPaths(store)];
    expect(paths).toHaveLength(9);
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });
});

describe('after a failure', () => {
  test('a journal that ends at any byte gives exactly the batches that were whole', async () => {
    const { store, journal } = await createStoreWithEvents();
    for (let length = 0; length <= journal.length; length += length < 40 || length > journal.length - 200 ? 1 : 23) {
      const kept = journal.subarray(0, length);
      writeFileSync(getJournalPath(store), kept);
      const wholeLines = kept.toString().split('\n').length - 1;
      expect((await readState(store)).seq).toBe([0, 0, 1, 3, 4, 5][wholeLines]);
    }
  });

  test.each([
    ['half a line', '[{"seq":6,"at":1,"type":"no'],
    ['zeros from a power cut', '\0'.repeat(300)],
    ['a line with a hole', '[{"seq":6,\0\0\0\0\0\0"}]\n'],
  ])('a torn end (%s) is set aside, the trace says so, and appending continues', async (_, torn) => {
    const { store, state } = await createStoreWithEvents();
    appendFileSync(getJournalPath(store), torn);
    const registry = await openStore(store);
    expect(registry.state.tasks).toEqual(state.tasks);
    const [note] = await registry.history.search({ text: 'unfinished', limit: 1 });
    expect(readFileSync(join(store, /journal\.torn-\d+/.exec(note!.message)![0]), 'utf8')).toBe(torn);
    registry.appendEvents(makeTransitionEvent('plan/a', 'verified'));
    expect((await readState(store)).tasks.get('plan/a')?.status).toBe('verified');
  });

  test.each([
    ['spoilt', (lines: string[]) => lines.with(2, 'garbage'), 'line 3: it is not JSON'],
    ['missing', (lines: string[]) => lines.toSpliced(2, 1), 'line 3: event 2 should come next'],
    ['repeated', (lines: string[]) => lines.toSpliced(2, 0, lines[2]!), 'line 4: event 4 should come next'],
  ])('a %s line in the middle is named, and nothing is changed', async (_, damage, message) => {
    const { store, journal } = await createStoreWithEvents();
    writeFileSync(getJournalPath(store), damage(journal.toString().split('\n')).join('\n'));
    const before = readContents(store);
    await expect(openStore(store)).rejects.toThrow(message);
    expect(readContents(store)).toEqual(before);
  });

  test('a newer format is rejected, and nothing is changed', async () => {
    const { store, journal } = await createStoreWithEvents();
    writeFileSync(
      getJournalPath(store),
      `${journal.toString().replace(`"format":${FORMAT}`, `"format":${FORMAT + 1}`)}[{"torn`,
    );
    const before = readContents(store);
    await expect(openStore(store)).rejects.toThrow(matchError('newer_storage_format', `format ${FORMAT + 1}`));
    await expect(readState(store)).rejects.toThrow(UserError);
    expect(readContents(store)).toEqual(before);
  });

  posixTest('a full disk gives a clear error, and every acknowledged event comes back', async () => {
    const store = createStorePath();
    const script = `
      import { openRegistry } from '#electron/registry/registry.ts';
      const registry = await openRegistry(process.argv[1]);
      let acknowledged = 0;
      try {
        for (;; acknowledged++) registry.appendEvents({ type: 'noted', code: 'plan.notice', topic: 'plan', message: 'word '.repeat(150) });
      } catch ({ name, code, message }) {
        console.log(JSON.stringify({ acknowledged, seq: registry.state.seq, name, code, message }));
      }
      await registry.close();`;
    // Past this limit on a file's size, the system cuts a write short and fails the next, as a full disk does.
    const limited = ['-c', 'ulimit -f 32 && exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', script];
    const { acknowledged, seq, name, code, message } = JSON.parse(execFileSync('sh', [...limited, store]).toString());
    expect(acknowledged).toBeGreaterThan(10);
    expect({ seq, name, code }).toEqual({ seq: acknowledged, name: 'UserError', code: 'store_write_failed' });
    expect(message).toContain(getJournalPath(store));
    expect(listPaths(store)).toEqual([getJournalPath(store)]);
    const registry = await openStore(store);
    expect(await registry.history.search({ limit: 1000 })).toHaveLength(acknowledged);
  });

  test('any damage gives a state or an error that names the line, and the whole lines before it are kept', async () => {
    const { store, journal } = await createStoreWithEvents();
    const text = fc.constantFrom('\n', '\r\n', '"', '[', ']', 'null\n', '[]\n', '[null]\n', '{}\n', '\0', '9');
    const inserted = fc.oneof(fc.uint8Array({ maxLength: 20 }), text);
    const edit = fc.record({ at: fc.nat(journal.length), removed: fc.nat(200), inserted });
    const createCorruptions = fc.asyncProperty(edit, async ({ at, removed, inserted }) => {
      const before = journal.subarray(0, at);
      writeFileSync(
        getJournalPath(store),
        Buffer.concat([before, Buffer.from(inserted), journal.subarray(at + removed)]),
      );
      const intactLines = before.toString().split('\n').length - 1;
      const outcome = await loadState(store).catch((error: Error) => error);
      if (!(outcome instanceof Error)) return void expect(outcome.end?.line ?? 0).toBeGreaterThanOrEqual(intactLines);
      expect(outcome).toBeInstanceOf(UserError);
      if (intactLines > 0) expect(Number(/at line (\d+)/.exec(outcome.message)![1])).toBeGreaterThan(intactLines);
    });
    await fc.assert(createCorruptions, { seed: 1, numRuns: 600 });
  });

  test.each(['{"seq":6}', '[{"seq":6,"type":"task.moved","key":"plan/x"}]', '[{"seq":6,"type":"plan.launched"}]'])(
    'a whole last line that makes no sense is never dropped in silence: %s',
    async (line) => {
      const { store } = await createStoreWithEvents();
      appendFileSync(getJournalPath(store), `${line}\n`);
      await expect(openStore(store)).rejects.toThrow(matchError('journal_corrupt', 'line 6'));
    },
  );
});

describe('the checkpoint', () => {
  async function createStoreWithCheckpoint() {
    const store = createStorePath();
    const registry = await openStore(store);
    const merge = { target: 'main', from: 'a', to: 'b', commits: [] };
    const about = { code: 'merge.unspecified', topic: 'merge', message: 'Something happened.' } as const;
    registry.appendEvents(
      makePendingLaunchEvent(...Array.from({ length: 150 }, (_, index) => `t${index}`)),
      { ...about, type: 'pass.cached', pass: { id: 'p', log: 'l', durationMs: 1 } },
      { ...about, type: 'merge.started', merge },
      { ...about, type: 'agent.changed', agent: 'claude', pause: { until: 1, consecutiveCount: 1 } },
      { ...about, type: 'target.seen', target: 'main', commit: 'a' },
      makeLogEvent('long '.repeat(120_000)),
    );
    // This one is recorded while the checkpoint is being written.
    registry.appendEvents(makeAttemptStartEvent('plan/t149'));
    await registry.close();
    return { store, state: registry.state };
  }

  test('keeps every field of the state, in order', async () => {
    const { store, state } = await createStoreWithCheckpoint();
    for (const [field, empty] of Object.entries(createEmptyState()))
      expect(Reflect.get(state, field)).not.toEqual(empty);
    const loaded = await loadState(store);
    expect(loaded.checkpointOffset).toBeGreaterThan(600_000);
    expect(loaded.state).toEqual(state);
    expect([...loaded.state.tasks.keys()]).toEqual([...state.tasks.keys()]);
  });

  test('is ignored when it is damaged, and made again', async () => {
    const { store, state } = await createStoreWithCheckpoint();
    const saved = readFileSync(getCheckpointPath(store), 'utf8');
    for (const createCorruptions of [saved.replace('"pending"', '"merged"'), saved.slice(0, -80), '', 'null\n']) {
      writeFileSync(getCheckpointPath(store), createCorruptions);
      expect(await readState(store)).toEqual(state);
    }
    await (await openStore(store)).close();
    expect((await loadState(store)).checkpointOffset).toBe(statSync(getJournalPath(store)).size);
  });

  test('is ignored when the journal was replaced', async () => {
    const { store } = await createStoreWithCheckpoint();
    const other = await createStoreWithEvents();
    writeFileSync(getJournalPath(store), other.journal);
    expect(existsSync(getCheckpointPath(store))).toBe(true);
    expect(await readState(store)).toEqual(other.state);
  });
});

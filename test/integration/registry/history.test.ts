import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { FORMAT } from '#electron/registry/formats.ts';
import type { TraceQuery } from '#electron/registry/history-protocol.ts';
import { openRegistry, type Registry } from '#electron/registry/registry.ts';
import { getDatabasePath } from '#electron/registry/store-files.ts';
import { EVENTS_PER_PARTITION } from '#electron/registry/terms.ts';
import {
  makeLaunchEvent,
  makePendingLaunchEvent,
  makeTransitionEvent,
  makeLogEvent,
  makeSampleAttempt,
  makeSamplePlan,
  makeSampleTask,
  makeAttemptStartEvent,
} from '#test/support/history.ts';
import { readContents, createStorePath, openStore, queryStore } from './store.ts';

const TASKS = 'SELECT id, description, agent, status FROM tasks ORDER BY id';

async function createSavedStore() {
  const store = createStorePath();
  const registry = await openStore(store);
  registry.appendEvents(makePendingLaunchEvent('a', "b'); DROP TABLE tasks; --"));
  registry.appendEvents(
    makeAttemptStartEvent('plan/a', makeSampleAttempt({ agent: 'claude', startedAt: 5, deadlineAt: 90 })),
  );
  await registry.close();
  return store;
}

describe('task_registry.db', () => {
  test('is saved on exit, with the tasks and their assignments', async () => {
    const store = await createSavedStore();
    expect(await queryStore(store, TASKS)).toEqual([
      ['a', 'Write a', 'claude', 'in_progress'],
      ["b'); DROP TABLE tasks; --", "Write b'); DROP TABLE tasks; --", null, 'pending'],
    ]);
    expect(await queryStore(store, 'SELECT * FROM assignments')).toEqual([
      ['plan/a', 1, 'claude', 'Write a', 'npm run check', 5, 90],
    ]);
    expect(await queryStore(store, 'PRAGMA user_version')).toEqual([[FORMAT]]);
    expect(await queryStore(store, 'SELECT seq FROM journal_position')).toEqual([[2]]);
  });

  test('catches up when it is behind the journal, with no event twice', async () => {
    const store = await createSavedStore();
    const behind = readFileSync(getDatabasePath(store));
    const first = await openStore(store);
    first.appendEvents(makeTransitionEvent('plan/a', 'verifying'));
    await first.close();
    writeFileSync(getDatabasePath(store), behind);
    const second = await openStore(store);
    expect((await second.history.listPlanEntries('plan')).map(({ seq }) => seq)).toEqual([1, 2, 3]);
    await second.close();
    expect((await queryStore(store, TASKS))[0]).toContain('verifying');
  });

  const edit = (change: (bytes: Buffer) => Buffer) => (path: string) => writeFileSync(path, change(readFileSync(path)));

  test.each([
    ['missing', (path: string) => rmSync(path)],
    ['truncated', edit((bytes) => bytes.subarray(0, 5000))],
    ['overwritten after its first bytes', edit((bytes) => bytes.fill(0xab, 16))],
    ['wrong in one word', edit((bytes) => Buffer.from(bytes.toString('latin1').replace('claude', 'clxxde'), 'latin1'))],
  ])('is rebuilt from the journal when it is %s', async (_, damage) => {
    const store = await createSavedStore();
    const tasks = await queryStore(store, TASKS);
    damage(getDatabasePath(store));
    const registry = await openStore(store);
    expect(await registry.history.search({ limit: 10 })).toHaveLength(2);
    await registry.close();
    expect(await queryStore(store, TASKS)).toEqual(tasks);
  });

  test("is rebuilt when it is another repository's", async () => {
    const store = createStorePath();
    const first = await openStore(store);
    first.appendEvents(makePendingLaunchEvent('mine', 'more', 'most', 'all', 'again'));
    await first.close();
    copyFileSync(getDatabasePath(await createSavedStore()), getDatabasePath(store));
    const second = await openStore(store);
    expect(await second.history.search({ limit: 10 })).toMatchObject([{ type: 'plan.launched' }]);
  });

  test('is rejected untouched when its format is newer', async () => {
    const store = await createSavedStore();
    edit((bytes) => (bytes.writeUInt32BE(FORMAT + 1, 60), bytes))(getDatabasePath(store));
    expect(await queryStore(store, 'PRAGMA user_version')).toEqual([[FORMAT + 1]]);
    const before = readContents(store);
    await expect(openStore(store)).rejects.toThrow(
      matchError('newer_storage_format', 'task_registry.db', `format ${FORMAT + 1}`),
    );
    expect(readContents(store)).toEqual(before);
  });
});

describe('searching history', () => {
  let registry: Registry;
  const found = async (filters: Partial<TraceQuery>) =>
    (await registry.history.search({ limit: 100, ...filters })).map(({ seq }) => seq);

  beforeAll(async () => {
    registry = await openRegistry(createStorePath());
    const docs = makeSampleTask('login', { planId: 'Plan two', role: 'doc-writer' });
    registry.appendEvents(
      makeLaunchEvent(makeSamplePlan(), [makeSampleTask('login'), makeSampleTask('cart')]),
      makeLaunchEvent(makeSamplePlan('Plan two'), [docs]),
      makeLogEvent('Waits for src/Router.ts or the café.', { key: 'plan/login', topic: 'wait' }),
      makeLogEvent('Tests failed near the router.', { key: 'plan/cart', topic: 'gate' }),
      makeLogEvent('Проверка прошла, 100% "done". 请求失败了', { key: docs.key, topic: 'gate' }),
      makeTransitionEvent('plan/cart', 'cancelled', 'Not wanted.'),
    );
  });
  afterAll(() => registry.close());

  test.each<[Partial<TraceQuery>, number[]]>([
    [{}, [6, 5, 4, 3, 2, 1]],
    [{ text: 'ROUT' }, [4, 3]],
    [{ text: 'router tests' }, [4]],
    [{ text: 'src/router.ts' }, [3]],
    [{ text: 'cafe' }, [3]],
    [{ text: 'ПРОВЕРКА' }, [5]],
    [{ text: '失败' }, [5]],
    [{ text: 'tidy shop' }, [2, 1]],
    [{ text: 'topic' }, []],
    [{ text: 'login' }, [5, 3]],
    [{ text: 'NEAR' }, [4]],
    [{ text: 'NOT' }, [6]],
    [{ text: 'café OR tests' }, []],
    [{ text: '100% "done' }, [5]],
    [{ text: '%' }, []],
    [{ planId: 'plan' }, [6, 4, 3, 1]],
    [{ planId: 'plan two' }, []],
    [{ key: 'plan/login' }, [3]],
    [{ role: 'doc-writer' }, [5]],
    [{ topics: ['wait', 'gate'] }, [5, 4, 3]],
    [{ topics: ['wait', 'gate'], planId: 'plan', text: 'failed' }, [4]],
    [{ after: 9 }, []],
    [{ after: -4, before: 2 }, [1]],
    [{ after: 2, before: 5 }, [4, 3]],
    [{ planId: 'plan', before: 6, limit: 2 }, [4, 3]],
    [{ text: 'router', after: 3 }, [4]],
  ])('%j finds %j', async (filters, expected) => {
    expect(await found(filters)).toEqual(expected);
  });

  test('an entry names its plan, task, role and new state', async () => {
    expect(await registry.history.search({ limit: 1 })).toEqual([
      {
        seq: 6,
        at: registry.state.tasks.get('plan/cart')!.since,
        code: 'decision.unspecified',
        attemptNumber: null,
        type: 'task.moved',
        topic: 'decision',
        message: 'Not wanted.',
        planId: 'plan',
        key: 'plan/cart',
        taskId: 'cart',
        role: 'developer',
        status: 'cancelled',
      },
    ]);
  });

  test('whatever an event says, searching for those words finds it', async () => {
    const own = await openStore(createStorePath());
    const text = fc.string({
      unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(...'"*-:( aİΣ')),
    });
    const isFound = fc.asyncProperty(text, async (words) => {
      own.appendEvents(makeLogEvent(`word ${words}`));
      const [entry] = await own.history.search({ text: `word ${words}`, limit: 1 });
      expect(entry).toMatchObject({ seq: own.state.seq, message: `word ${words}` });
    });
    await fc.assert(isFound, { seed: 1, numRuns: 300 });
  });

  test('an attempt is found by what its task was asked', async () => {
    const own = await openStore(await createSavedStore());
    expect(await own.history.search({ text: 'write', limit: 5 })).toMatchObject([{ type: 'attempt.started' }]);
  });

  test('a long history is searched and traced whole, across partitions and pages', async () => {
    const own = await openStore(createStorePath());
    const last = EVENTS_PER_PARTITION * 2 + 10;
    const rare = [last, EVENTS_PER_PARTITION, EVENTS_PER_PARTITION - 1, 2];
    const numbers = Array.from({ length: last }, (_, index) => index + 1);
    own.appendEvents(makePendingLaunchEvent('a'));
    own.appendEvents(
      ...numbers.slice(1).map((seq) => makeLogEvent(rare.includes(seq) ? 'So rare' : 'So', { planId: 'plan' })),
    );
    const search = async (filters: Partial<TraceQuery>) =>
      (await own.history.search({ limit: 9, ...filters })).map(({ seq }) => seq);
    expect(await search({ text: 'so rare' })).toEqual(rare);
    expect(await search({ text: 'so rare', before: last, limit: 2 })).toEqual(rare.slice(1, 3));
    expect(await search({ text: 'so launched' })).toEqual([]);
    expect(await search({ text: 'tidy launched' })).toEqual([1]);
    const entries = await own.history.listPlanEntries('plan', last - 5_200);
    expect(entries.map(({ seq }) => seq)).toEqual(numbers.slice(-5_200));
  });
});

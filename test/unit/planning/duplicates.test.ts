import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { validatePlan } from '#shared/contracts/validate.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { Corpus, createEntry } from '#electron/planning/duplicates/corpus.ts';
import { createRatioCalculator } from '#electron/planning/duplicates/ratio.ts';
import { findSimilarEntries } from '#electron/planning/duplicates/similar.ts';
import { runInTimeSlices } from '#electron/platform/async/time-slices.ts';
import { loadRoles } from '#electron/project/roles/roles.ts';
import { convertBacklogToPlan, triageBacklog } from '#electron/planning/triage.ts';

const roles = await loadRoles(null);
const hasPython = spawnSync('python3', ['-c', 'pass']).status === 0;

const WORDS =
  `Fix add the login cache Parser of in retry 1.2.3 café ÉCOLE İstanbul ΟΔΟΣ Straße Привет 数据库 接続 👩‍🎨 😀 aaaa abab , (x) ǅ`.split(
    ' ',
  );
const sentence = (maxLength: number) => fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength, size: 'max' });

/** Texts that are edits of one another, so that ratios fall on both sides of the threshold. */
function createSimilarTexts(seed: number, words: number, size: number): string[] {
  const [base] = fc.sample(sentence(words), { seed, numRuns: 1, unbiased: true });
  const edits = fc.sample(fc.tuple(fc.nat(base.length), fc.nat(base.length), sentence(Math.ceil(words / 3))), {
    seed,
    numRuns: size,
    unbiased: true,
  });
  return edits.map(([at, cut, put]) => base.toSpliced(at, cut, ...put).join(' '));
}

function difflib(pairs: string[][]): number[] {
  const script = `import difflib, json, sys
print(json.dumps([difflib.SequenceMatcher(None, a.lower(), b.lower()).ratio() for a, b in json.load(sys.stdin.buffer)]))`;
  return JSON.parse(execFileSync('python3', ['-c', script], { input: JSON.stringify(pairs), encoding: 'utf8' }));
}

const createItems = (texts: string[]) => texts.map((description, index) => ({ id: String(index), description }));

describe.skipIf(!hasPython)('against python3', () => {
  test('the ratio is exactly that of difflib, on short, long and non-ASCII text', async () => {
    const texts = [
      ...[4, 30, 60, 200, 1500].flatMap((words) =>
        [1, 2, 3].flatMap((seed) => createSimilarTexts(seed * words, words, 8)),
      ),
      ...fc.sample(fc.string({ unit: fc.constantFrom('a', 'b', 'c'), maxLength: 260, size: 'max' }), {
        seed: 3,
        numRuns: 150,
      }),
      ...fc.sample(
        fc.string({
          unit: fc.integer({ min: 0x4e00, max: 0x4e90 }).map(String.fromCodePoint),
          maxLength: 900,
          size: 'max',
        }),
        { seed: 4, numRuns: 60 },
      ),
      ...[0, 0, 199, 200, 199].map((length) => 'x'.repeat(length)),
      'yx'.repeat(150),
    ];
    const pairs = texts.slice(1).map((text, index) => [text, texts[index]]);
    const ours = await Promise.all(
      pairs.map(([a, b]) => runInTimeSlices(createRatioCalculator(a.toLowerCase())(b.toLowerCase()))),
    );
    expect(ours).toEqual(difflib(pairs));
  });

  test('triage reports every pair that difflib rates 0.55 or more, and no other as similar', async () => {
    const texts = [3, 10, 25, 45, 250].flatMap((words) =>
      [5, 6].flatMap((seed) => createSimilarTexts(seed + words, words, 7)),
    );
    const pairs = texts.flatMap((_, later) => texts.slice(0, later).map((_, earlier) => [later, earlier]));
    const ratios = difflib(pairs.map((pair) => pair.map((index) => texts[index])));
    const expected = pairs.flatMap((pair, index) => (ratios[index] >= 0.55 ? `${pair} ${ratios[index]}` : []));
    const reported = (await triageBacklog(createItems(texts), roles)).flatMap(({ id, duplicates }) =>
      duplicates.flatMap(({ id: other, level, ratio }) =>
        level === 'similar' || ratio >= 0.55 ? `${id},${other} ${ratio}` : [],
      ),
    );
    expect(expected.length).toBeGreaterThan(50);
    expect(reported.sort()).toEqual(expected.sort());
  });
});

test('the prefilter loses no pair, at any length and across its pages', async () => {
  const lengths = [1, 2, 63, 64, 65, 127, 128, 129, 199, 255, 256, 300];
  const unit = fc.constantFrom(...'aaabc é😀');
  const texts = lengths.flatMap((length) =>
    fc.sample(fc.string({ unit, minLength: length, maxLength: length }), { seed: length, numRuns: 20 }),
  );
  texts.push('a'.repeat(300), 'a'.repeat(290), 'İ'.repeat(LIMITS.descriptionLength), 'İ'.repeat(40_000));
  const entries = texts.map((description, order) => createEntry({ description, order }));
  const corpus = new Corpus();
  for (const entry of entries) corpus.add(entry);
  expect(corpus.prefilter.pages.length).toBeGreaterThan(2);
  for (const query of entries.filter((_, index) => index % 10 === 0 || index > 240)) {
    const ratioTo = createRatioCalculator(query.lowerCased);
    const isLong = ({ lowerCased }) => lowerCased.length > 1_000;
    const rated = entries.filter((entry) => isLong(entry) === isLong(query));
    const ratios = await Promise.all(rated.map(({ lowerCased }) => runInTimeSlices(ratioTo(lowerCased))));
    const found = await runInTimeSlices(findSimilarEntries(query, { corpora: [corpus] }, Infinity));
    expect(found.map(({ entry }) => entry.item.order).sort((a, b) => a - b)).toEqual(
      rated.filter((_, at) => ratios[at] >= 0.55).map(({ item }) => item.order),
    );
  }
});

test('a triage with too many similar pairs lists the best ten of each item, and says so', async () => {
  const items = createItems(Array.from({ length: 30 }, (_, index) => `Translate page ${index}`));
  const [full, capped] = await Promise.all([
    triageBacklog(items, roles),
    triageBacklog(items, roles, { maxPairCount: 100 }),
  ]);
  expect(capped.slice(0, 14)).toEqual(full.slice(0, 14));
  expect(full[29].duplicates).toHaveLength(29);
  expect(capped[29]).toEqual({ ...full[29], duplicates: full[29].duplicates.slice(0, 10), truncated: true });
});

test('a capped search gives the best of the full one', async () => {
  const [query, ...entries] = createSimilarTexts(7, 20, 200).map((description, order) =>
    createEntry({ description, order }),
  );
  const corpus = new Corpus();
  for (const entry of entries) corpus.add(entry);
  const all = await runInTimeSlices(findSimilarEntries(query, { corpora: [corpus] }, Infinity));
  expect(all.length).toBeGreaterThan(10);
  expect(await runInTimeSlices(findSimilarEntries(query, { corpora: [corpus] }, 5))).toEqual(all.slice(0, 5));
});

async function findLastItemDuplicates(items: { id: string; description: string; files?: string[] }[]) {
  const { duplicates } = (await triageBacklog(items, roles)).at(-1)!;
  return duplicates.filter(({ level }) => level === 'likely').map(({ id }) => id);
}

describe.each([
  ['alone', []],
  [
    'among a few others',
    ['Speed up the search index', 'Add a dark theme', 'Fix the broken footer link', 'Upgrade React'],
  ],
])('%s', (_, others) => {
  test.each([
    ['Add rate limiting to the login endpoint', 'Implement rate limits for the login route'],
    ['Fix the crash when uploading large images', 'Large image uploads crash the app'],
    ['Add CSV export for invoices', 'Build CSV export for invoices'],
    ['Add user authentication with JWT', 'Implement JWT-based user authentication'],
    ['Remove the unused parseConfig helper', 'Delete unused helper parse_config'],
    ['Fix the login redirect loop', 'Fix the login redirct loop'],
    ['修复登录页面的崩溃问题', '修复登录页面崩溃'],
    ['Fix it', 'fix it'],
  ])('%j is likely duplicated by %j', async (first, second) => {
    expect(await findLastItemDuplicates(createItems([first, ...others, second]))).toEqual(['0']);
  });

  test.each([
    ['Add file a1', 'Add file a2'],
    ['Create a.txt', 'Create b.txt'],
    ['Write module A with one exported greeting', 'Write module B with one exported greeting'],
    ['Task 1', 'Task 2'],
    ['Add a subtract function to the math module', 'Add a multiply function to the math module'],
    ['Enable the response cache in production', 'Disable the response cache in production'],
    ['Add the CSV export for invoices', 'Write tests for the CSV export for invoices'],
    ['Add the CSV export for invoices', 'Document the CSV export for invoices'],
    ['Add the CSV export for invoices', 'Remove the CSV export for invoices'],
    ['Fix the login bug', 'Fix the bug in PDF printing'],
  ])('%j is not duplicated by %j', async (first, second) => {
    expect(await findLastItemDuplicates(createItems([first, ...others, second]))).toEqual([]);
  });
});

test('files are evidence: shared ones tip a borderline pair, and disjoint ones rule a pair out', async () => {
  const withFiles = (texts: string[], files: string[]) =>
    createItems(texts).map((item, at) => ({ ...item, files: [files[at]] }));
  const borderline = [
    'Retry webhook deliveries with exponential backoff',
    'Queue failed webhook deliveries and retry them later overnight twice on another worker',
  ];
  expect(await findLastItemDuplicates(createItems(borderline))).toEqual([]);
  expect(await findLastItemDuplicates(withFiles(borderline, ['src/hooks', 'src/hooks/send.ts']))).toEqual(['0']);
  expect(
    await findLastItemDuplicates(withFiles(['Add a health check', 'Add a health check'], ['api', 'worker'])),
  ).toEqual([]);
});

test('at most three are likely, the most recent first', async () => {
  expect(await findLastItemDuplicates(createItems(Array(60).fill('Add a health check')))).toEqual(['58', '57', '56']);
});

test('a backlog becomes a valid plan without its likely duplicates', async () => {
  const items = [
    { id: 'A', description: 'Fix the login redirect loop', details: 'Seen on Safari.' },
    { id: 'B', description: 'Audit the upload form for injection' },
    { id: 'C', description: 'Login redirect loops' },
  ];
  const plan = convertBacklogToPlan(items, await triageBacklog(items, roles), 'backlog', roles);
  expect(validatePlan(plan).violations).toEqual([]);
  expect(plan.tasks).toEqual([
    {
      id: 'A',
      role: 'developer',
      scope: 'Fix the login redirect loop\n\nSeen on Safari.',
      expectedArtifacts: ['diff'],
    },
    { id: 'B', role: 'security-reviewer', scope: items[1].description, expectedArtifacts: ['report'] },
  ]);
});

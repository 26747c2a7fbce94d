import { join } from 'node:path';
import { chromium, type Browser } from '@playwright/test';
import type { TraceQuery } from '#electron/registry/history-protocol.ts';
import { getScreenUrl, startServer } from '#test/e2e/support/server.ts';
import { runCli } from '#test/support/cli.ts';
import { makeRepository, makeTempDirectory } from '#test/support/repository.ts';
import { browserLaunchOptions } from '../../scripts/browser.js';
import { writeHistory } from './history-fixture.ts';
import { formatDuration, measureMedianTime, getPercentile, measureTime, type Row } from './row.ts';

const RUNS = 5;

/** Common and rare words, a single letter, a pasted message, no match, filters, and a page from long ago. */
const SEARCHES: Partial<TraceQuery>[] = [
  { text: 'waits' },
  { text: 'p' },
  { text: 'invoice part4999' },
  { text: 'Waits for task 123, which also changes src/cart/part812.ts' },
  { text: 'nowhere' },
  { text: 'merged', role: 'doc-writer' },
  { text: 'tests passed', planId: 'plan-3' },
  { topics: ['gate', 'merge'] },
  { text: 'router', before: 5_000 },
  { text: 'merged waits' },
];

/** From asking a fresh server to open the repository until the page has drawn `shown`; then the searches. */
async function measureVisit(browser: Browser, repo: string, shown: string) {
  const server = await startServer({ home: makeTempDirectory('home') });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const search = (query: Partial<TraceQuery>) => measureTime(() => server.api.trace.search({ repo, ...query }));
  try {
    const lanes = await measureTime(async () => {
      await server.api.repos.open({ path: repo });
      await page.goto(getScreenUrl(server.url, 'lanes', { repo }), { waitUntil: 'commit' });
      await page.waitForFunction((text) => document.querySelector('main')?.textContent?.includes(text), shown);
    });
    const first = await search({ text: 'billing' });
    const searches: number[] = [];
    for (const query of SEARCHES) searches.push(await search(query));
    return { lanes, first, searches };
  } finally {
    await page.close();
    await server.stop();
  }
}

async function measureRepository(browser: Browser, repo: string, shown: string) {
  const visits: Awaited<ReturnType<typeof measureVisit>>[] = [];
  for (let run = 0; run < RUNS; run++) visits.push(await measureVisit(browser, repo, shown));
  const median = (pick: (one: (typeof visits)[number]) => number) => getPercentile(visits.map(pick), 0.5);
  const searches = SEARCHES.map((_, index) => median((one) => one.searches[index]!));
  const status = await measureMedianTime(RUNS, async () => {
    const { code, stderr } = await runCli(['status'], { cwd: repo });
    if (code !== 0) throw new Error(stderr);
  });
  const [lanes, first] = [median((one) => one.lanes), median((one) => one.first)];
  return { lanes, first, typical: getPercentile(searches, 0.5), slowest: Math.max(...searches), status };
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const size = { tasks: 10_000 * scale, events: 1_000_000 * scale };
  const [emptyRepo, fullRepo] = [makeRepository(), makeRepository()];
  const lastTask = await writeHistory(join(fullRepo, '.git', 'jefe'), size);
  const browser = await chromium.launch(browserLaunchOptions);
  const measureBoth = async () =>
    [
      await measureRepository(browser, emptyRepo, 'No plan yet'),
      await measureRepository(browser, fullRepo, lastTask),
    ] as const;
  const [empty, full] = await measureBoth().finally(() => browser.close());
  const history = `${size.tasks.toLocaleString('en-US')} tasks and ${size.events.toLocaleString('en-US')} events`;
  const row = (what: string, figure: keyof typeof full, limitMs?: number): Row => ({
    work: `${history}: ${what}`,
    baseline: formatDuration(empty[figure]),
    jefe: formatDuration(full[figure]),
    result: `${(full[figure] / empty[figure]).toFixed(1)} times an empty repository's`,
    target: limitMs && scale === 1 ? `within ${formatDuration(limitMs)}` : '',
    met: limitMs && scale === 1 ? full[figure] <= limitMs : null,
  });
  return [
    row('lanes on screen', 'lanes', 1_000),
    row(`history search, median of ${SEARCHES.length} kinds`, 'typical', 100),
    row('history search, slowest kind', 'slowest', 100),
    row('the first search, which loads the registry', 'first', 100),
    row('jefe status', 'status'),
  ];
}

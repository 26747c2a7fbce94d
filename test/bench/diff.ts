import { createRequire } from 'node:module';
import { chromium, type Browser, type Page } from '@playwright/test';
import { getLastAttempt } from '#shared/domain/task.ts';
import { openProject } from '#test/e2e/support/project.ts';
import { getScreenUrl, startServer } from '#test/e2e/support/server.ts';
import { generateSourceFiles } from '#test/support/large-change.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { browserLaunchOptions } from '../../scripts/browser.js';
import { formatDuration, getPercentile, createSpeedRow, type Row } from './row.ts';

const VIEWPORT = { width: 1440, height: 900 };
const LINES_IN_FILE = 1_000;
const MAX_TASK_MS = 50;
/** Drawing a larger diff whole would take minutes and millions of elements, so it is not tried. */
const MAX_BASELINE_LINE_COUNT = 50_000;

type Server = Awaited<ReturnType<typeof startServer>>;

const getBundlePath = (path: string) => createRequire(import.meta.url).resolve(`diff2html/bundles/${path}`);
const formatLineCount = (lines: number) => `${lines.toLocaleString('en-US')}-line`;

/** Each version is another task's change, so that no run finds its diff in a cache. */
async function createProject(server: Server, lines: number, versions: string[]) {
  const files = (version: string) => generateSourceFiles(version, lines, lines / LINES_IN_FILE);
  const agent = makeScriptedAgent(Object.fromEntries(versions.map((version) => [version, { write: files(version) }])));
  const project = await openProject(server, { files: files('open'), agents: { agent } });
  const tasks = Object.values(await project.run(makePlan(versions.map((version) => makePlanTask(version)))));
  return { repo: project.repo, tasks };
}

/** From asking for the task, on a freshly loaded dashboard, to the paint after which no line in view is missing. */
async function openReview(browser: Browser, server: Server, repo: string, taskKey: string) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(getScreenUrl(server.url, 'lanes', { repo }));
  await page.getByRole('heading', { name: 'Improve the sample' }).waitFor();
  const ms = await page.evaluate(
    async (hash) => {
      const start = performance.now();
      const isDrawn = () => document.querySelector('.diff-slice td') && !document.querySelector('div[aria-busy=true]');
      location.hash = hash;
      while (!isDrawn()) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    },
    new URL(getScreenUrl(server.url, 'task', { repo, taskKey })).hash,
  );
  return { page, ms };
}

/** The baseline is handed its patch, and colours no syntax. */
async function drawWhole(browser: Browser, patch: string) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.addStyleTag({ path: getBundlePath('css/diff2html.min.css') });
  await page.addScriptTag({ path: getBundlePath('js/diff2html.min.js') });
  const ms = await page.evaluate(async (text) => {
    const start = performance.now();
    document.body.innerHTML = (window as any).Diff2Html.html(text);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, patch);
  await page.close();
  return ms;
}

async function measureFirstScreen(browser: Browser, server: Server, lines: number): Promise<Row> {
  const { repo, tasks } = await createProject(server, lines, ['paid', 'void', 'late']);
  const times: number[] = [];
  for (const { key } of tasks) {
    const { page, ms } = await openReview(browser, server, repo, key);
    times.push(ms);
    await page.close();
  }
  const [work, ms] = [`first screen of a ${formatLineCount(lines)} diff`, getPercentile(times, 0.5)];
  if (lines > MAX_BASELINE_LINE_COUNT)
    return { work, baseline: '', jefe: formatDuration(ms), result: '', target: '', met: null };
  const { base, head } = getLastAttempt(tasks[0]!)!.candidate!;
  return createSpeedRow(work, await drawWhole(browser, `${runGit(repo, 'diff', base, head)}\n`), ms, 10);
}

/** Turns the wheel as a reader does, with a jump now and then as by the scroll bar, down to the last file. */
async function scrollThrough(page: Page) {
  const height = await page.getByRole('region', { name: 'Changes' }).evaluate((element) => element.scrollHeight);
  await page.mouse.move(VIEWPORT.width * 0.7, VIEWPORT.height * 0.8);
  for (let jump = 0; jump < 20; jump++) {
    await page.mouse.wheel(0, height / 20);
    for (let turn = 0; turn < 10; turn++) await page.mouse.wheel(0, 240);
    await page.waitForFunction(() => !document.querySelector('div[aria-busy=true]') && document.querySelector('.hljs'));
  }
}

/** Every task of the page's main thread, from Chromium's own trace. */
async function traceMainThread(browser: Browser, page: Page, work: () => Promise<void>) {
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const threads = traceEvents.filter(({ args }: any) => args?.name === 'CrRendererMain');
  const isOfPage = (event: any) => threads.some(({ pid, tid }: any) => pid === event.pid && tid === event.tid);
  const tasks = traceEvents.filter((event: any) => event.name === 'RunTask' && event.dur && isOfPage(event));
  if (tasks.length === 0) throw new Error('The trace contains no task of the page.');
  const getMax = (field: string) =>
    getPercentile(
      tasks.map((each: any) => (each[field] ?? 0) / 1_000),
      1,
    );
  return { ms: getMax('dur'), cpuMs: getMax('tdur') };
}

async function measureScrolling(browser: Browser, server: Server, lines: number, hasTarget: boolean): Promise<Row[]> {
  const { repo, tasks } = await createProject(server, lines, ['paid']);
  const rows: Row[] = [];
  for (const layout of ['Unified', 'Split']) {
    const { page } = await openReview(browser, server, repo, tasks[0]!.key);
    await page.getByRole('radio', { name: layout }).click();
    await page.locator('.hljs').first().waitFor();
    const { ms, cpuMs } = await traceMainThread(browser, page, () => scrollThrough(page));
    await page.close();
    rows.push({
      work: `scrolling a ${formatLineCount(lines)} diff, ${layout.toLowerCase()}: longest task`,
      baseline: '',
      jefe: formatDuration(ms),
      result: `${formatDuration(cpuMs)} of processor time at most`,
      target: hasTarget ? `under ${MAX_TASK_MS} ms` : '',
      met: hasTarget ? ms < MAX_TASK_MS : null,
    });
  }
  return rows;
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const browser = await chromium.launch(browserLaunchOptions);
  const server = await startServer({ home: makeTempDirectory('home') });
  try {
    return [
      await measureFirstScreen(browser, server, 50_000 * scale),
      ...(await measureScrolling(browser, server, scale === 1 ? 200_000 : 500_000, scale === 1)),
    ];
  } finally {
    await browser.close();
    await server.stop();
  }
}

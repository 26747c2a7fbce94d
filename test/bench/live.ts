import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, type Page } from '@playwright/test';
import { openProject } from '#test/e2e/support/project.ts';
import { getScreenUrl, startServer } from '#test/e2e/support/server.ts';
import { makeTempDirectory } from '#test/support/repository.ts';
import { browserLaunchOptions } from '../../scripts/browser.js';
import { formatDuration, getPercentile, type Row } from './row.ts';

const AGENTS = 32;
const PER_SECOND = 200;
const SECONDS = 10;
const ROLES =
  'developer test-engineer doc-writer backend-engineer frontend-engineer devops-sre data-analytics ui-designer'.split(
    ' ',
  );

const getScriptUrl = (name: string) => new URL(`live/${name}`, import.meta.url);
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const ids = Array.from({ length: AGENTS }, (_, index) => `t${index}`);
const plan = {
  schemaVersion: '1.0.0',
  planId: 'live',
  goal: 'Stream events from many agents',
  review: false,
  tasks: ids.map((id, index) => ({
    id,
    role: ROLES[index % ROLES.length],
    scope: `Work on part ${index}`,
    expectedArtifacts: ['diff'],
  })),
};

/** By task, the number of each event that a frame showed, and when that frame had been drawn. */
type Shown = Record<string, { number: number; at: number }[]>;

function watchScreen(page: Page, events: number) {
  return page.evaluateHandle(
    ({ events, agents }) => {
      const shown: Shown = {};
      const board = document.querySelector('main')!;
      const done = new Promise<Shown>((resolve) => {
        const frame = () => {
          const seen = [...board.textContent!.matchAll(/(t\d+) event (\d+)/g)];
          // A task that is posted from a frame's callback runs once that frame is painted.
          setTimeout(() => {
            for (const [, task, number] of seen) (shown[task!] ??= []).push({ number: Number(number), at: Date.now() });
          });
          const finished = Object.values(shown).filter((list) => list.at(-1)!.number >= events);
          if (finished.length === agents) resolve(shown);
          else requestAnimationFrame(frame);
        };
        frame();
      });
      return { done };
    },
    { events, agents: AGENTS },
  );
}

/** An event has reached the screen when its card shows it or a later one. */
function getDelays(printedAt: number[], frames: Shown[string]) {
  let frame = 0;
  return printedAt.map((at, number) => {
    while (frames[frame]!.number < number) frame++;
    return frames[frame]!.at - at;
  });
}

export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const perSecond = PER_SECOND * scale;
  const directory = makeTempDirectory('live');
  const probe = join(directory, 'probe.json');
  const env = { NODE_OPTIONS: `--import=${getScriptUrl('probe.mjs')}`, JEFE_BENCH_PROBE: probe };
  const browser = await chromium.launch(browserLaunchOptions);
  const server = await startServer({ home: makeTempDirectory('home'), env });
  let shown: Shown;
  let from: number;
  let to: number;
  try {
    const command = [
      process.execPath,
      fileURLToPath(getScriptUrl('agent.mjs')),
      directory,
      `${perSecond}`,
      `${SECONDS}`,
    ];
    const agents = { talker: { type: 'claude' as const, command } };
    const project = await openProject(server, { agents, settings: { parallel: AGENTS } });
    const page = await browser.newPage({ viewport: { width: 2560, height: 1440 } });
    await page.goto(getScreenUrl(server.url, 'lanes', { repo: project.repo }));
    await project.launch(plan);
    for (const id of ids) await page.getByText(`${id} is ready`, { exact: true }).waitFor({ timeout: 120_000 });

    const screen = await watchScreen(page, perSecond * SECONDS);
    from = Date.now();
    writeFileSync(join(directory, 'go'), '');
    shown = await screen.evaluate(({ done }) => done);
    to = Date.now();
  } finally {
    await browser.close();
    await server.stop();
  }

  const all = ids.flatMap((id) => getDelays(readJson(join(directory, `${id}.json`)), shown[id]!));
  const { pauses, peakBytes } = readJson(probe) as { pauses: { at: number; ms: number }[]; peakBytes: number };
  const maxPauseMs = Math.max(0, ...pauses.filter(({ at }) => at >= from && at <= to).map(({ ms }) => ms));
  const [slow, megabytes] = [getPercentile(all, 0.95), peakBytes / 1e6];
  const row = (what: string, jefe: string, result: string, target: string, met: boolean): Row => ({
    work: `${AGENTS} agents, each printing ${perSecond} events a second: ${what}`,
    baseline: '',
    jefe,
    result,
    target: scale === 1 ? target : '',
    met: scale === 1 ? met : null,
  });
  const spread = `median ${formatDuration(getPercentile(all, 0.5))}, ${all.length.toLocaleString('en-US')} events`;
  return [
    row('event to screen, 95th percentile', formatDuration(slow), spread, 'under 100 ms', slow < 100),
    row('peak memory of the main process', `${megabytes.toFixed(0)} MB`, '', 'under 300 MB', megabytes < 300),
    row('longest pause of the main process', formatDuration(maxPauseMs), '', 'under 50 ms', maxPauseMs < 50),
  ];
}

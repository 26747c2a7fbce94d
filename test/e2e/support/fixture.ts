import { test as base, expect, type Page } from '@playwright/test';
import { removeSandbox } from '#test/support/environment.ts';
import { makeTempDirectory } from '#test/support/repository.ts';
import { openProject, type ProjectOptions } from './project.ts';
import { getScreenUrl, startServer } from './server.ts';

export { expect };
export { expectAccessible } from './axe.ts';

async function startDashboard(page: Page, env: Record<string, string>) {
  const home = makeTempDirectory('home');
  let server = await startServer({ home, env });
  const jefe = {
    home,
    get api() {
      return server.api;
    },
    get url() {
      return server.url;
    },
    /** Loads the dashboard afresh; with no screen, as a user who opens the printed address. */
    async open(screen?: string, parameters?: Record<string, string>) {
      await page.goto(getScreenUrl(server.url, screen, parameters));
    },
    /** A real repository that is open in Jefe. Its `open` fills in `repo`. */
    async project(options?: ProjectOptions) {
      const project = await openProject(jefe, options);
      const open = (screen: string, more?: Record<string, string>) =>
        jefe.open(screen, { repo: project.repo, ...more });
      return { ...project, open };
    },
    stop: (signal?: NodeJS.Signals) => server.stop(signal),
    /** After `stop`: the same port and data, and a new token. */
    async start() {
      server = await startServer({ home, env, port: server.port });
    },
  };
  return jefe;
}

interface Fixtures {
  /** Added to the server's environment: `test.use({ serverEnv })`. */
  serverEnv: Record<string, string>;
  jefe: Awaited<ReturnType<typeof startDashboard>>;
}

/** Each test gets a `jefe serve` of its own, and fails if the page throws or breaks its content policy. */
export const test = base.extend<Fixtures, { sandbox: void }>({
  serverEnv: [{}, { option: true }],
  sandbox: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      await provide();
      removeSandbox();
    },
    { scope: 'worker', auto: true },
  ],
  async jefe({ page, serverEnv }, provide) {
    const pageErrors: string[] = [];
    page.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message));
    page.on(
      'console',
      (message) => message.text().includes('Content Security Policy') && pageErrors.push(message.text()),
    );
    const jefe = await startDashboard(page, serverEnv);
    await provide(jefe);
    expect.soft(pageErrors, 'errors in the page').toEqual([]);
    await jefe.stop();
  },
});

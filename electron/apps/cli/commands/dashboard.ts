import { createApiHost } from '#electron/server/api-host.ts';
import { serveDashboard } from '#electron/server/serve.ts';
import { launchDesktop } from '#electron/apps/desktop/launch.ts';
import { openInBrowser } from '../browser.ts';
import { waitForStopSignal } from '../exit.ts';
import { findOptionalCheckout } from '../optional-checkout.ts';
import type { Options } from '../options.ts';
import { styleDim, printLines, printToStderr } from '../terminal/output.ts';

interface ServeOptions extends Options {
  port?: number;
}

async function serveUntilStopped(options: ServeOptions, { demo = false, browser = false }): Promise<void> {
  const stopped = waitForStopSignal();
  const apiHost = createApiHost({ mode: 'server' });
  const dashboard = await serveDashboard(apiHost, options);
  let closeBrowserPage = async (): Promise<void> => undefined;
  try {
    const url = new URL(dashboard.url);
    const path = demo ? null : await findOptionalCheckout(options);
    if (path) url.searchParams.set('repo', (await apiHost.api.repos.open({ path })).repo);
    if (demo) {
      const { repo, draftId } = await apiHost.api.repos.demo();
      url.searchParams.set('repo', repo);
      url.searchParams.set('draft', draftId);
    }
    process.stdout.write(`${options.json ? JSON.stringify({ url }) : url}\n`);
    printToStderr(
      styleDim('Open this URL in a browser. Do not share it: it contains the access token. Ctrl-C stops Jefe.'),
    );
    if (browser) closeBrowserPage = await openInBrowser(url);
    await stopped;
  } finally {
    await dashboard.close();
    await Promise.all([apiHost.close(), closeBrowserPage()]);
  }
}

export function serveInBrowser(options: ServeOptions): Promise<void> {
  return serveUntilStopped(options, {});
}

async function openApp(options: ServeOptions, openDemo: boolean): Promise<void> {
  const launch = await launchDesktop(
    openDemo ? { demo: openDemo } : { repo: (await findOptionalCheckout(options)) ?? undefined },
  );
  if (launch.opened) return printLines(['Jefe is open.']);
  printToStderr(`The desktop app cannot open, because ${launch.reason}. The same dashboard works in a browser.`);
  await serveUntilStopped(options, { demo: openDemo, browser: true });
}

export const openDashboard = (options: ServeOptions): Promise<void> => openApp(options, false);
export const openDemo = (options: ServeOptions): Promise<void> => openApp(options, true);

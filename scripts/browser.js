import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// The headless shell has no browser interface of its own to start, which saves a second for each page.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** @returns {string | undefined} The browser that CHROME_PATH names, or the first Chromium on PATH. */
export function findSystemBrowser() {
  const directories = (process.env.PATH ?? '').split(delimiter);
  const candidates = NAMES.flatMap((name) => directories.map((directory) => join(directory, name)));
  return process.env.CHROME_PATH || candidates.find((path) => existsSync(path));
}

/** With no `executablePath`, Playwright starts the Chromium that it downloaded. */
export const browserLaunchOptions = {
  executablePath: findSystemBrowser(),
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
};

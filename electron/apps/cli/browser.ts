import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import open from 'open';
import { getCurrentHost, findUnmetPrecondition } from '#electron/apps/desktop/preconditions.ts';
import { getDataDirectory } from '#electron/platform/fs/locations.ts';

/**
 * Opens `url` through an owner-only redirect page, because other users can read a command line. Returns a function that
 * deletes the page.
 */
export async function openInBrowser(url: URL): Promise<() => Promise<void>> {
  const page = join(getDataDirectory(), `dashboard-${process.pid}.html`);
  if (findUnmetPrecondition(getCurrentHost()) === null) {
    await mkdir(getDataDirectory(), { recursive: true, mode: 0o700 });
    const redirect = `<!doctype html><meta http-equiv="refresh" content="0;url=${url.href.replaceAll('&', '&amp;')}">`;
    await writeFile(page, redirect, { mode: 0o600 });
    // The URL is already printed, so a missing browser is not an error.
    await open(page).catch(() => undefined);
  }
  return () => rm(page, { force: true });
}

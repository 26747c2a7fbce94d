import { readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { lookup } from 'mrmime';
import { SECURITY_HEADERS } from '#electron/server/content-policy.ts';
import { isAppUrl } from './urls.ts';

async function readAppFile(root: string, url: string): Promise<Response> {
  const { pathname } = new URL(url);
  const path = join(root, pathname === '/' ? 'index.html' : decodeURIComponent(pathname));
  if (!isAppUrl(url) || !path.startsWith(root + sep)) return new Response(null, { status: 403 });
  const headers = { ...SECURITY_HEADERS, 'Content-Type': lookup(path) ?? 'application/octet-stream' };
  return new Response(await readFile(path), { headers });
}

/** Answers a request to the app's own scheme from the built dashboard in `root`. */
export function serveAppFile(root: string, url: string): Promise<Response> {
  return readAppFile(root, url).catch(() => new Response(null, { status: 404 }));
}

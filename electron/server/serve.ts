import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import serveStatic from 'serve-static';
import { UserError } from '#shared/util/errors.ts';
import { distDirectory } from '#electron/platform/fs/locations.ts';
import { SECURITY_HEADERS } from './content-policy.ts';
import type { ApiHost } from './api-host.ts';
import { listenOnLoopback, LOOPBACK } from './loopback.ts';

export interface Dashboard {
  /** With the token. */
  url: string;
  close(): Promise<void>;
}

/** The files are the same for everyone and need no token; all data goes through the API, which does. */
function createStaticFileHandler(directory: string): RequestListener {
  const serve = serveStatic(directory, { redirect: false });
  return (request, response) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
    serve(request, response, (error) => {
      if (response.headersSent) return response.destroy();
      const text = 'File not found. If the dashboard itself is missing, run "npm run build".';
      return response.writeHead(error?.statusCode ?? 404, { 'Content-Type': 'text/plain' }).end(text);
    });
  };
}

export async function serveDashboard(apiHost: ApiHost, { port }: { port?: number } = {}): Promise<Dashboard> {
  const server = await listenOnLoopback(apiHost.router, {
    port,
    files: createStaticFileHandler(join(distDirectory, 'renderer')),
  }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE' && error.code !== 'EACCES') throw error;
    throw new UserError(`Port ${port} is in use or reserved. Choose another, or omit --port to use a free one.`, {
      code: 'port_unavailable',
    });
  });
  return { url: `http://${LOOPBACK}:${server.port}/?token=${server.token}`, close: () => server.close() };
}

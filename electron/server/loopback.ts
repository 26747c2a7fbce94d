import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { AnyRouter } from '@orpc/server';
import { RPCHandler } from '@orpc/server/ws';
import { WebSocketServer } from 'ws';
import { API_SOCKET_PATH } from '#shared/api/desktop.ts';

export const LOOPBACK = '127.0.0.1';

/** Sent with an accepted handshake, so that a client can distinguish this server from another on the same port. */
export const PROOF_HEADER = 'x-jefe-proof';

/** How long a client may take to acknowledge the end of its connection. */
const CLOSE_TIMEOUT_MS = 1_000;

export interface LoopbackServer {
  port: number;
  token: string;
  proof: string;
  close(code?: number): Promise<void>;
}

const createSecret = (): string => randomBytes(32).toString('base64url');
const hash = (text: string): Buffer => createHash('sha256').update(text).digest();

/**
 * Checks the Host and Origin headers, which prevents DNS rebinding. Any port is allowed, since an SSH tunnel may change
 * it.
 */
function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  const isLocalHost = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host);
  return isLocalHost && (origin === undefined || origin === `http://${host}`);
}

function getRejectionStatus(request: IncomingMessage, token: string): number | null {
  if (!isLocal(request)) return 403;
  const [path, query] = (request.url ?? '').split('?');
  if (path !== API_SOCKET_PATH) return 404;
  return timingSafeEqual(hash(new URLSearchParams(query).get('token') ?? ''), hash(token)) ? null : 401;
}

/** Serves `router` on a loopback WebSocket. Clients must present the returned token. */
export async function listenOnLoopback(
  router: AnyRouter,
  { port = 0, files }: { port?: number; files?: RequestListener } = {},
): Promise<LoopbackServer> {
  const [token, proof] = [createSecret(), createSecret()];
  const handler = new RPCHandler(router);
  const sockets = new WebSocketServer({ noServer: true });
  sockets.on('headers', (headers) => headers.push(`${PROOF_HEADER}: ${proof}`));

  const server = createServer((request, response) => {
    if (!isLocal(request)) response.writeHead(403).end('Jefe accepts requests only for 127.0.0.1 or localhost.');
    else if (files) files(request, response);
    else response.writeHead(404).end();
  });
  server.on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    const rejectionStatus = getRejectionStatus(request, token);
    if (rejectionStatus) {
      connection.end(`HTTP/1.1 ${rejectionStatus} ${STATUS_CODES[rejectionStatus]}\r\nConnection: close\r\n\r\n`, () =>
        connection.destroy(),
      );
      return;
    }
    sockets.handleUpgrade(request, connection, head, (socket) => {
      socket.on('error', () => socket.terminate());
      void handler.upgrade(socket, { context: {} });
    });
  });
  await once(server.listen(port, LOOPBACK), 'listening');

  async function close(code = 1001): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    for (const socket of sockets.clients) socket.close(code);
    const closeTimer = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), CLOSE_TIMEOUT_MS);
    await closed;
    clearTimeout(closeTimer);
  }

  return { port: (server.address() as AddressInfo).port, token, proof, close };
}

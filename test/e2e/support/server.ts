import { once } from 'node:events';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { WebSocket } from 'ws';
import type { Api } from '#shared/api/contract.ts';
import { API_SOCKET_PATH } from '#shared/api/desktop.ts';
import { serveCli } from '#test/support/cli.ts';

export interface ServerOptions {
  /** Jefe's data directory. */
  home: string;
  port?: number;
  env?: Record<string, string>;
}

/** The built `jefe serve`, with a client of its API. */
export async function startServer({ home, port = 0, env }: ServerOptions) {
  const { url, stop } = await serveCli(['--port', `${port}`], { env: { JEFE_HOME: home, ...env } });
  const socket = new WebSocket(`ws://${url.host}${API_SOCKET_PATH}${url.search}`);
  await once(socket, 'open');
  return {
    /** With the token. */
    url: url.href,
    port: Number(url.port),
    api: createORPCClient(new RPCLink({ websocket: socket as any })) as Api,
    stop(signal?: NodeJS.Signals) {
      socket.terminate();
      return stop(signal);
    },
  };
}

/** The address of a screen, as in `renderer/lib/route.ts`. */
export function getScreenUrl(url: string, screen?: string, parameters: Record<string, string> = {}) {
  return screen ? `${url}#/${screen}?${new URLSearchParams(parameters)}` : url;
}

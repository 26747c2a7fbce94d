import type { SupportedMessagePort } from '@orpc/client/message-port';
import { RPCHandler } from '@orpc/server/message-port';
import type { ApiHost } from './api-host.ts';

/** Serves the API to the window at the other end of the port. Closing the port aborts that window's calls. */
export function serveMessagePort(apiHost: ApiHost, port: SupportedMessagePort & { start(): void }): void {
  new RPCHandler(apiHost.router).upgrade(port, { context: {} });
  port.start();
}

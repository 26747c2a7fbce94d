import { JSONRPCClient, JSONRPCErrorCode, type JSONRPCResponse } from 'json-rpc-2.0';
import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { openChannel, type Channel, type ChannelLaunch } from './channel.ts';
import type { AgentStartOptions } from './driver.ts';
import type { Report } from './report.ts';

export interface RpcLaunch extends Omit<ChannelLaunch, 'onMessage'> {
  onNotification(method: string, params: unknown): Promise<void>;
  /** Undefined for a method that Jefe does not offer. */
  onRequest(method: string, params: unknown): Promise<object | undefined>;
}

export interface RpcChannel extends Channel {
  /** Rejects with a JSONRPCErrorException. */
  request(method: string, params: object): Promise<unknown>;
  notify(method: string, params: object): void;
}

export const CLIENT_INFO = { name: 'jefe', title: 'Jefe', version: manifest.version };

const callSchema = z.object({
  method: z.string(),
  id: z.union([z.string(), z.number()]).optional(),
  params: z.unknown().optional(),
});

/** JSON-RPC in both directions. Notifications are handled in order and block the reading; requests do not. */
export function openRpc(turn: AgentStartOptions, report: Report, launch: RpcLaunch): RpcChannel {
  async function handleRequest(id: string | number, method: string, params: unknown): Promise<void> {
    const result = await launch.onRequest(method, params);
    const error = { code: JSONRPCErrorCode.MethodNotFound, message: `Jefe does not offer ${method}.` };
    channel.send({ jsonrpc: '2.0', id, ...(result ? { result } : { error }) });
  }
  const client = new JSONRPCClient((request: object) => channel.send(request));
  const channel = openChannel(turn, report, {
    ...launch,
    async onMessage(message) {
      const call = callSchema.safeParse(message).data;
      if (!call) client.receive(message as JSONRPCResponse);
      else if (call.id === undefined) await launch.onNotification(call.method, call.params);
      else channel.runInBackground(handleRequest(call.id, call.method, call.params));
    },
  });
  return {
    ...channel,
    request: async (method, params) => client.request(method, params),
    notify: (method, params) => client.notify(method, params),
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { ORPCError } from '@orpc/client';
import { RPCLink, type LinkWebsocketClientOptions } from '@orpc/client/websocket';
import { WebSocket } from 'ws';
import { API_SOCKET_PATH } from '#shared/api/desktop.ts';
import { UserError } from '#shared/util/errors.ts';
import { isStream, mapStreamErrors, type Call } from '../calls.ts';
import { createOwnerGoneError } from '../errors.ts';
import { LOOPBACK, PROOF_HEADER } from '../loopback.ts';
import type { Address } from './owner-lock.ts';
import { CLEAN_SHUTDOWN_CODE, type Owner } from './owner.ts';

const HANDSHAKE_TIMEOUT_MS = 3_000;
const MAX_CONNECT_ATTEMPTS = 3;

/** Returns `absent` if the owner no longer listens, and `unresponsive` if it may be suspended or overloaded. */
function tryConnect({ port, token, proof }: Address): Promise<WebSocket | 'absent' | 'unresponsive'> {
  const url = `ws://${LOOPBACK}:${port}${API_SOCKET_PATH}?token=${token}`;
  const socket = new WebSocket(url, {
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    maxPayload: 0,
    perMessageDeflate: false,
  });
  return new Promise((resolve) => {
    const rejectUnknownServer = (): void => {
      resolve('absent');
      socket.terminate();
    };
    socket.on('unexpected-response', rejectUnknownServer);
    socket.on('upgrade', ({ headers }) => headers[PROOF_HEADER] === proof || rejectUnknownServer());
    socket.on('open', () => resolve(socket));
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) => {
      const isOtherProtocol = code.startsWith('HPE_');
      resolve(code === 'ECONNREFUSED' || isOtherProtocol ? 'absent' : 'unresponsive');
    });
  });
}

function createRemoteOwner(socket: WebSocket, root: string): Owner {
  const closeCode = new Promise<number>((resolve) => socket.once('close', resolve));
  const link = new RPCLink({ websocket: socket as unknown as LinkWebsocketClientOptions['websocket'] });
  const isGone = (): boolean => socket.readyState !== WebSocket.OPEN;
  const isLostConnection = (error: unknown): boolean => !(error instanceof ORPCError) && isGone();

  async function handleCall({ path, input, signal }: Call): Promise<unknown> {
    if (isGone()) throw createOwnerGoneError(true);
    try {
      const output = await link.call(path, input, { signal, context: {} });
      if (!isStream(output)) return output;
      return mapStreamErrors(output, (error) => (isLostConnection(error) ? createOwnerGoneError(true) : error));
    } catch (error) {
      throw isLostConnection(error) ? createOwnerGoneError((await closeCode) === CLEAN_SHUTDOWN_CODE) : error;
    }
  }

  async function close(): Promise<void> {
    socket.terminate();
    await closeCode;
  }

  return { root, handleCall, isGone, finish: close, close };
}

/** Connects to the owner at `address`. Returns null if it has exited, even if its pid or port was reused. */
export async function connectToOwner(address: Address): Promise<Owner | null> {
  for (let attempt = 0; attempt < MAX_CONNECT_ATTEMPTS; attempt++) {
    const outcome = await tryConnect(address);
    if (outcome === 'absent') return null;
    if (outcome !== 'unresponsive') return createRemoteOwner(outcome, address.root);
    await sleep(50);
  }
  throw new UserError(
    `Process ${address.pid} owns this repository and does not respond. Resume it if it is suspended; otherwise terminate it and try again.`,
    { code: 'owner_unresponsive' },
  );
}

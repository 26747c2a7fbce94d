import type { ClientLink } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { API_PORT_MESSAGE, API_SOCKET_PATH, type DesktopBridge } from '#shared/api/desktop.ts';

declare global {
  interface Window {
    jefeDesktop?: DesktopBridge;
  }
}

export type Link = ClientLink<Record<never, never>>;

const TOKEN_KEY = 'jefe.token';

/** Every tab reads it at each connection, so opening a restarted server's URL reconnects the older tabs too. */
export function storeToken(token: string): void {
  localStorage.setItem(TOKEN_KEY, token);
}

export function openTransport(onOpen: (link: Link) => void, onClose: () => void): void {
  if (window.jefeDesktop) {
    const { port1, port2 } = new MessageChannel();
    window.postMessage(API_PORT_MESSAGE, '*', [port2]);
    port1.start();
    onOpen(new PortLink({ port: port1 }));
    return;
  }
  const query = new URLSearchParams({ token: localStorage.getItem(TOKEN_KEY) ?? '' });
  const websocket = new WebSocket(`ws://${location.host}${API_SOCKET_PATH}?${query}`);
  // Blobs are read asynchronously, which could reorder a stream's messages.
  websocket.binaryType = 'arraybuffer';
  // Made first, so that it has ended its calls by the time that `onClose` aborts them.
  const link = new SocketLink({ websocket });
  websocket.addEventListener('open', () => onOpen(link));
  websocket.addEventListener('close', onClose);
}

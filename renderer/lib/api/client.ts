import { createORPCClient, DynamicLink } from '@orpc/client';
import { create } from 'zustand';
import type { Api } from '#shared/api/contract.ts';
import { openTransport, type Link } from './transport.ts';

interface Connection {
  link: Link | null;
  /** Connection attempts that failed since the connection was last open. */
  failureCount: number;
}

export const useConnection = create<Connection>(() => ({ link: null, failureCount: 0 }));

export const api: Api = createORPCClient(
  new DynamicLink(() => {
    const { link } = useConnection.getState();
    if (!link)
      throw new Error('Cannot send the request: the connection to Jefe is closed. Try again after it reconnects.');
    return link;
  }),
);

export function getRetryDelayMs(failureCount: number): number {
  return Math.min(250 * 2 ** failureCount, 5_000);
}

export function startConnection(): void {
  openTransport(
    (link) => useConnection.setState({ link, failureCount: 0 }),
    () => {
      const { failureCount } = useConnection.getState();
      useConnection.setState({ link: null, failureCount: failureCount + 1 });
      setTimeout(startConnection, getRetryDelayMs(failureCount));
    },
  );
}

import getPort from 'get-port';

/** Returns a free loopback port. Concurrent callers get different ports. */
export function getFreePort(): Promise<number> {
  return getPort({ host: '127.0.0.1' });
}

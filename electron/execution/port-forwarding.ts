import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { UserError } from '#shared/util/errors.ts';
import type { Mount } from './sandbox-policy.ts';

const SANDBOX_DIRECTORY = '/run/jefe-ports';

export interface PortForwarding {
  mounts: Mount[];
  /** Runs inside the sandbox: it starts the listeners, then executes its further arguments. */
  prefix: string[];
  close(): Promise<void>;
}

/** The kernel lists a listening IPv4 port as four hexadecimal digits, with the state 0A. */
function buildListenerScript(port: number): string {
  const target = `UNIX-CONNECT:${SANDBOX_DIRECTORY}/${port}`;
  const hexadecimalPort = port.toString(16).toUpperCase().padStart(4, '0');
  return [
    `socat TCP6-LISTEN:${port},bind=[::1],fork ${target} >/dev/null 2>&1 &`,
    `socat TCP4-LISTEN:${port},bind=127.0.0.1,fork ${target} >/dev/null &`,
    `until grep -q ':${hexadecimalPort} 00000000:0000 0A' /proc/net/tcp; do kill -0 $! || exit 1; sleep 0.01; done`,
  ].join('\n');
}

/** Connects each of `ports` on a sandbox's private loopback to the same port on the host's, through Unix sockets. */
export async function startPortForwarding(ports: readonly number[]): Promise<PortForwarding> {
  if (ports.length === 0) return { mounts: [], prefix: [], close: async () => undefined };
  if (!(await which('socat', { nothrow: true }))) {
    throw new UserError(`"sandbox.ports" needs socat, which is not on the PATH. Install it, or remove the setting.`);
  }
  const distinctPorts = [...new Set(ports)];
  // A socket's path is limited to 107 bytes, which the workspace's scratch directory may exceed.
  const directory = await mkdtemp(join(tmpdir(), 'jefe-ports-'));
  const sockets = new Set<Socket>();
  const servers = distinctPorts.map((port) =>
    createServer({ allowHalfOpen: true }, (client) => {
      const upstream = connect({ port, host: 'localhost', autoSelectFamily: true, allowHalfOpen: true });
      for (const socket of [client, upstream]) {
        sockets.add(socket);
        socket.on('close', () => sockets.delete(socket));
        socket.on('error', () => [client, upstream].forEach((each) => each.destroy()));
      }
      client.pipe(upstream).pipe(client);
    }).listen(join(directory, String(port))),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return {
    mounts: [{ source: directory, path: SANDBOX_DIRECTORY, isWritable: false }],
    prefix: ['/bin/sh', '-c', [...distinctPorts.map(buildListenerScript), 'exec "$@"'].join('\n'), 'sh'],
    async close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
      await rm(directory, { recursive: true, force: true });
    },
  };
}

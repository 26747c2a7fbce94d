import { once } from 'node:events';
import { resolve } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createApiHost, type ApiHost } from '#electron/server/api-host.ts';
import manifest from '../../../../package.json' with { type: 'json' };
import { waitForStopSignal } from '../exit.ts';
import type { Options } from '../options.ts';
import { addTools, ONLY_WHEN_ASKED, type WithApi } from './tools.ts';

const INSTRUCTIONS =
  `Jefe runs several coding agents on this repository and merges only what was tested and approved. ${ONLY_WHEN_ASKED} ` +
  'You can check a plan, submit it as a draft and read what happened. Only the user can launch, approve, waive or trust.';

export async function serveMcp(options: Options): Promise<void> {
  const apiHosts = new Set<ApiHost>();

  /** Creates an API host for each call: this server runs for hours, and other clients' plans must not depend on it. */
  const withApi: WithApi = async (work) => {
    const apiHost = createApiHost({ mode: 'command' });
    apiHosts.add(apiHost);
    try {
      return await work(apiHost.api);
    } finally {
      apiHost.finish().then(() => apiHosts.delete(apiHost), console.error);
    }
  };

  const server = new McpServer({ name: 'jefe', version: manifest.version }, { instructions: INSTRUCTIONS });
  addTools(server, resolve(options.repo ?? '.'), withApi);
  await server.connect(new StdioServerTransport());
  // After stdin closes, `beforeExit` fires once the pending requests are answered.
  await Promise.race([once(process, 'beforeExit'), waitForStopSignal()]);
  await Promise.all([...apiHosts].map((apiHost) => apiHost.close()));
}

// Serves the dashboard with hot reload, against the real server on a new demo repository.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { createServer } from 'vite';
import { API_SOCKET_PATH } from '#shared/api/desktop.ts';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { createApiHost } from '#electron/server/api-host.ts';
import { LOOPBACK } from '#electron/server/loopback.ts';

async function createDemoRepository(): Promise<{ repo: string; draftId: string }> {
  const host = createApiHost({ mode: 'command' });
  try {
    return await host.api.repos.demo();
  } finally {
    await host.close();
  }
}

const homeDirectory = await mkdtemp(join(tmpdir(), 'jefe-dev-'));
process.env.JEFE_HOME = homeDirectory;
const { repo, draftId } = await createDemoRepository();
const apiPort = await getPort();

// Each start of the server makes a new token. The page retains the first, which the proxy replaces with the current one.
let firstToken = '';
let currentToken = '';
const vite = await createServer({
  configFile: join(packageRoot, 'vite.config.ts'),
  clearScreen: false,
  server: {
    host: LOOPBACK,
    proxy: {
      [`^${API_SOCKET_PATH}\\?`]: {
        target: `ws://${LOOPBACK}:${apiPort}`,
        ws: true,
        rewrite: (path) => (firstToken ? path.replace(firstToken, currentToken) : path),
      },
    },
  },
});
await vite.listen();

const serveArguments = ['serve', '--json', '--repo', repo, '--port', String(apiPort)];
const entryPoint = join(packageRoot, 'electron/apps/cli/main.ts');
const server = execa(process.execPath, ['--watch', '--watch-preserve-output', entryPoint, ...serveArguments], {
  stderr: 'inherit',
  buffer: false,
  reject: false,
});
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => server.kill(signal));

for await (const line of server) {
  if (!line.startsWith('{')) {
    console.log(line);
    continue;
  }
  currentToken = new URL((JSON.parse(line) as { url: string }).url).searchParams.get('token') ?? '';
  firstToken ||= currentToken;
  const query = new URLSearchParams({ token: firstToken, repo, draft: draftId });
  console.log(`${vite.resolvedUrls?.local[0]}?${query}`);
}
await vite.close();
await rm(homeDirectory, { recursive: true, force: true });

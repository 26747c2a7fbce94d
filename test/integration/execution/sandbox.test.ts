import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_SETTINGS, type SandboxSettings } from '#shared/contracts/settings.ts';
import { CommandLauncher } from '#electron/execution/command-launcher.ts';
import { prepareWorkspace } from '#electron/execution/prepare-workspace.ts';
import { findRepository } from '#electron/platform/git/repository.ts';
import { readLogTail } from '#electron/registry/logs.ts';
import { WorkspacePool } from '#electron/workspaces/pool.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { hasBubblewrap, restoreEnvironmentAfterEach } from './support.ts';

restoreEnvironmentAfterEach();

async function createLauncher(settings: Partial<SandboxSettings> = {}) {
  const home = makeTempDirectory('home');
  vi.stubEnv('HOME', home);
  for (const name of ['XDG_CONFIG_HOME', 'npm_config_userconfig']) vi.stubEnv(name, undefined);
  const repository = await findRepository(makeRepository());
  const pool = new WorkspacePool(repository, () => new Set());
  const getSettings = () => ({ ...DEFAULT_SETTINGS.sandbox, ...settings });
  const launcher = new CommandLauncher({ repository, getSettings, getCacheDirectory: () => pool.cacheDirectory });
  const base = runGit(repository.root, 'rev-parse', 'HEAD');
  const { signal } = new AbortController();
  async function openWorkspace() {
    const workspace = pool.take('gate');
    await prepareWorkspace({ repository, launcher }, workspace, { commit: base, signal });
    return async (command: string, purpose: 'gate' | 'setup' = 'gate') => {
      const outcome = await launcher.run(workspace, { command, purpose, timeout: '50s', base, signal });
      return { ...outcome, output: await readLogTail(repository.storeDir, outcome.log, 100_000) };
    };
  }
  return { home, root: repository.root, run: await openWorkspace(), openWorkspace };
}

async function startServer(address: string | { port: 0; host: string }) {
  const server = createServer((socket) => socket.end('greeting')).listen(address);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

const connectTo = (address: string) => `node -e "require('net').connect(${address}).pipe(process.stdout)"`;

test.for([true, false])('a command gets no credential-like variable, with sandbox.enabled %s', async (enabled) => {
  const names = [
    'GITHUB_TOKEN',
    'ANTHROPIC_API_KEY',
    'AWS_SECRET_ACCESS_KEY',
    'PGPASSWORD',
    'SSH_AUTH_SOCK',
    'npm_config__authToken',
  ];
  for (const name of names) vi.stubEnv(name, 'decoy');
  vi.stubEnv('DATABASE_URL', ['postgres://app', 'decoy@db/app'].join(':'));
  for (const name of ['CACHE_URL', 'TOKENIZERS_PARALLELISM', 'ALLOWED_TOKEN']) vi.stubEnv(name, 'ordinary');
  const { run } = await createLauncher({ enabled, env: ['ALLOWED_TOKEN'] });
  expect((await run('env | grep -c decoy; env | grep -c =ordinary')).output).toBe('0\n3\n');
});

test('without a sandbox the result says so, and sandbox.required refuses to run', async () => {
  const marker = join(makeTempDirectory(), 'ran');
  expect(await (await createLauncher({ enabled: false })).run('true')).toMatchObject({ ok: true, sandbox: 'none' });
  const { run } = await createLauncher({ enabled: false, required: true });
  expect(await run(`touch ${marker}`)).toMatchObject({ ok: false, cause: { code: 'sandbox_required' } });
  expect(existsSync(marker)).toBe(false);
});

describe.runIf(hasBubblewrap)('a sandboxed command', () => {
  test("sees the workspace at the checkout's path, with a working git", async () => {
    const { root, run } = await createLauncher({ required: true });
    writeFiles(root, { uncommitted: '' });
    const result = await run('pwd; ls; git log --format=%s; touch new; git add new; git commit -qm New');
    expect(result).toMatchObject({ ok: true, sandbox: 'bubblewrap', output: `${root}\nREADME.md\nStart\n` });
    expect(readdirSync(root).sort()).toEqual(['.git', 'README.md', 'uncommitted']);
  });

  test("reads neither logins nor Jefe's files, and reads other files", async () => {
    const { home, root, run } = await createLauncher({ allowRead: ['~/.kube'] });
    const logins = [
      '.ssh/id_ed25519',
      '.aws/credentials',
      '.config/gh/hosts.yml',
      '.claude.json',
      '.cargo/credentials.toml',
    ];
    writeFiles(home, Object.fromEntries(logins.map((path) => [path, 'decoy\n'])));
    writeFiles(home, {
      '.npmrc': 'fund=false\n//registry.invalid/:_authToken=decoy\n',
      '.config/tool/rc': 'rc\n',
      '.kube/config': 'allowed\n',
    });
    writeFiles(process.env.JEFE_HOME!, { 'decoy.json': 'decoy\n' });
    writeFiles(root, { '.git/jefe/owner/9': 'decoy\n' });
    expect((await run('grep -rs ^decoy "$HOME" "$JEFE_HOME" .; grep decoy ~/.npmrc')).output).toBe('');
    expect((await run('cat ~/.npmrc ~/.config/tool/rc ~/.kube/config')).output).toBe('fund=false\n\nrc\nallowed\n');
  });

  test('writes outside the workspace only to private directories and to allowWrite', async () => {
    const [outside, allowed] = [makeTempDirectory(), makeTempDirectory()];
    const { home, run } = await createLauncher({ allowWrite: [allowed] });
    writeFiles(home, { '.profile': 'original' });
    const temporaryFile = `/tmp/decoy-${process.pid}`;
    expect((await run(`touch ${temporaryFile} ~/new ${allowed}/new`)).ok).toBe(true);
    expect((await run('echo changed > ~/.profile')).ok).toBe(false);
    expect(await run(`touch ${outside}/new`)).toMatchObject({
      cause: { code: 'read_only_path', fix: expect.stringContaining(outside) },
    });
    expect([temporaryFile, `${home}/new`, `${outside}/new`, `${allowed}/new`].map(existsSync)).toEqual([
      false,
      false,
      false,
      true,
    ]);
    expect(readFileSync(join(home, '.profile'), 'utf8')).toBe('original');
  });

  test('cannot make the next sandbox create files on the host through a link', async () => {
    const outside = makeTempDirectory();
    const { home, run } = await createLauncher();
    await run(`ln -s ${outside} ~/.config`);
    writeFiles(home, { '.config/tool/rc': 'rc' });
    expect([(await run('cat ~/.config/tool/rc')).output, readdirSync(outside)]).toEqual(['rc\n', []]);
  });

  test("does not reach the host's sockets unless allowRead names one", async () => {
    const socket = join(makeTempDirectory(), 's');
    await startServer(socket);
    const command = connectTo(`'${socket}'`);
    expect(await (await createLauncher()).run(command)).toMatchObject({ ok: false, cause: { code: 'hidden_path' } });
    expect((await (await createLauncher({ allowRead: [socket] })).run(command)).output).toBe('greeting\n');
  });

  test("reaches a host's port only as setup, or through ports or network", async () => {
    const port = await startServer({ port: 0, host: '127.0.0.1' });
    const command = connectTo(`${port}, '127.0.0.1'`);
    const { run } = await createLauncher();
    expect(await run(command)).toMatchObject({
      ok: false,
      cause: { code: 'host_port', fix: expect.stringContaining(`${port}`) },
    });
    expect((await run(command, 'setup')).output).toBe('greeting\n');
    for (const settings of [{ ports: [port] }, { network: 'host' as const }])
      expect((await (await createLauncher(settings)).run(command)).output).toBe('greeting\n');
  });

  test('listens on a port that another one has too', async () => {
    const shared = makeTempDirectory();
    const { run, openWorkspace } = await createLauncher({ allowWrite: [shared] });
    const listen = (own: string, other: string) =>
      `node -e "require('net').createServer().listen(3000, '127.0.0.1', () => { fs.writeFileSync('${shared}/${own}', ''); setInterval(() => fs.existsSync('${shared}/${other}') && process.exit(), 10) })"`;
    const runOther = await openWorkspace();
    expect(await Promise.all([run(listen('a', 'b')), runOther(listen('b', 'a'))])).toMatchObject([
      { ok: true },
      { ok: true },
    ]);
  });
});

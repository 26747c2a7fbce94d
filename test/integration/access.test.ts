import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readOwnerLock } from '#electron/server/ownership/owner-lock.ts';
import { connectApi, cliPath, runCli, serveCli } from '#test/support/cli.ts';
import { makeCliProject, connectMcp, writePlanFile, serveRepository, getStatuses } from '#test/support/cli-project.ts';
import { writeSettings } from '#test/support/harness.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { allowSharedWrites, createSharedDirectory } from '#test/support/shared-directory.ts';
import { matchError } from '#test/support/errors.ts';

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

function getStatusCode(port: number, path: string, headers: object = {}) {
  return new Promise((resolve, reject) =>
    get({ host: '127.0.0.1', port, path, headers: { ...headers }, agent: false })
      .on('response', (response) => resolve(response.resume().statusCode))
      .on('upgrade', (response, socket) => resolve(socket.destroy() && response.statusCode))
      .on('error', reject),
  );
}

describe('the dashboard’s server and the owner’s socket', () => {
  const root = makeRepository();
  const home = join(makeTempDirectory(), 'home');
  const endpoints = {} as Record<string, { port: number; token: string }>;
  let server: Awaited<ReturnType<typeof serveCli>>;

  beforeAll(async () => {
    server = await serveCli([], { cwd: root, env: { JEFE_HOME: home } });
    endpoints.dashboard = { port: Number(server.url.port), token: server.url.searchParams.get('token')! };
    await connectApi(server.url).settings.trust({ repo: root });
    endpoints.owner = (await readOwnerLock(join(root, '.git/jefe'))).address!;
  });
  afterAll(async () => expect((await server.stop()).code).toBe(0));

  it.each(['dashboard', 'owner'])(
    '%s: needs its own token, a local Host and no other site’s Origin',
    async (endpoint) => {
      const { port, token } = endpoints[endpoint]!;
      const other = endpoints[endpoint === 'owner' ? 'dashboard' : 'owner']!.token;
      const requestUpgrade = (query: string, headers = {}) =>
        getStatusCode(port, `/api${query}`, { ...UPGRADE, ...headers });
      expect(await requestUpgrade(`?token=${token}`)).toBe(101);
      expect(await requestUpgrade(`?token=${token}`, { host: 'localhost:7700', origin: 'http://localhost:7700' })).toBe(
        101,
      );
      for (const query of ['', '?token=', `?token=${token.slice(1)}`, `?token=${other}`])
        expect(await requestUpgrade(query)).toBe(401);
      for (const origin of ['https://site.example', 'null', 'http://127.0.0.1:1']) {
        expect(await requestUpgrade(`?token=${token}`, { origin })).toBe(403);
      }
      for (const host of [`site.example:${port}`, 'localhost.site.example']) {
        expect(await requestUpgrade(`?token=${token}`, { host, origin: `http://${host}` })).toBe(403);
        expect(await getStatusCode(port, '/', { host })).toBe(403);
      }
      expect(await getStatusCode(port, `/api?token=${token}`)).toBe(404);
    },
  );

  it('serves no file from outside the dashboard, and sends its policy with every response', async () => {
    for (const path of ['/../cli.js', '/..%2fcli.js', '/%00'])
      expect(await getStatusCode(endpoints.dashboard!.port, path)).toBeGreaterThanOrEqual(400);
    const { headers } = await fetch(server.url);
    expect(headers.get('content-security-policy')).toContain("default-src 'none'");
    expect(headers.get('referrer-policy')).toBe('no-referrer');
  });

  it.skipIf(process.platform !== 'linux')('listens on 127.0.0.1 alone', () => {
    const rows = ['tcp', 'tcp6']
      .filter((table) => existsSync(`/proc/net/${table}`))
      .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'));
    const listening = rows.map((row) => row.trim().split(/\s+/)).filter((fields) => fields[3] === '0A');
    for (const { port } of Object.values(endpoints)) {
      const addresses = listening
        .map((fields) => fields[1]!.split(':'))
        .filter(([, hex]) => parseInt(hex!, 16) === port);
      expect(addresses.map(([address]) => address)).toEqual(['0100007F']);
    }
  });

  it.skipIf(process.platform === 'win32')(
    'makes the token, the journal and the data directory unreadable to other users',
    () => {
      const paths = [home, join(root, '.git/jefe')].flatMap((directory) => [
        directory,
        ...readdirSync(directory, { recursive: true, encoding: 'utf8' }).map((path) => join(directory, path)),
      ]);
      expect(paths).toContain(join(root, '.git/jefe/owner/1'));
      expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
    },
  );

  it('fails when its port is in use', async () => {
    const second = await runCli(['serve', '--port', server.url.port]);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${server.url.port} is in use`) });
  });
});

describe('trust', () => {
  it('runs nothing that a repository names before it is trusted, and asks again when a command changes', async () => {
    const markerDirectory = createSharedDirectory();
    const touchMarker = (name: string) => `touch ${join(markerDirectory, name)}`;
    const root = makeRepository({
      'package.json': JSON.stringify({ scripts: { test: touchMarker('npm') } }),
      '.gitattributes': '*.txt filter=own diff=own\n',
      'a.txt': 'a\n',
    });
    const agents = { claude: { type: 'claude' as const, command: ['sh', '-c', touchMarker('agent')] } };
    const settings = allowSharedWrites({
      setup: touchMarker('setup'),
      test: touchMarker('test'),
      agents,
      defaultAgent: 'claude',
    });
    writeSettings(root, settings);
    for (const hook of ['post-index-change', 'reference-transaction', 'post-checkout', 'monitor']) {
      writeFiles(root, { [`.git/hooks/${hook}`]: `#!/bin/sh\n${touchMarker(hook)}\n` });
    }
    runGit(root, 'config', 'core.fsmonitor', '.git/hooks/monitor');
    runGit(root, 'config', 'filter.own.clean', `${touchMarker('filter')}; cat`);
    runGit(root, 'config', 'diff.own.textconv', `${touchMarker('textconv')}; cat`);
    // As after unpacking an archive: git must read the file to learn whether it changed.
    utimesSync(join(root, 'a.txt'), 1, 1);

    const { api } = await serveRepository(root);
    const repo = { repo: root };
    const input = { ...repo, plan: makePlan([makePlanTask('a', { verify: touchMarker('verify') })]) };
    await (await api.watch(repo)).next();
    const { trust } = await api.settings.read(repo);
    await Promise.all([
      api.settings.doctor(repo),
      api.roles.list(repo),
      api.disk.getUsage(repo),
      api.plans.check(input),
      api.plans.preview(input),
    ]);
    await expect(api.plans.launch(input)).rejects.toThrow(matchError('untrusted_settings'));
    await api.drafts.fromGoal({ ...repo, goal: 'Rewrite the whole project' }).then(
      ({ id }) => api.drafts.waitUntilIdle({ ...repo, id }),
      () => undefined,
    );
    await (await connectMcp(root)).call('submit_draft', { plan: input.plan });
    for (const command of ['status', 'doctor', 'gc']) await runCli([command], { cwd: root });
    expect([trust.trusted, readdirSync(markerDirectory)]).toEqual([false, []]);

    runGit(root, 'status');
    expect(readdirSync(markerDirectory)).toEqual(expect.arrayContaining(['filter', 'monitor']));

    await api.settings.trust({ ...repo, fingerprint: trust.fingerprint });
    writeSettings(root, { ...settings, test: touchMarker('other') });
    await expect(api.plans.launch(input)).rejects.toThrow(matchError('untrusted_settings'));
    await expect(api.settings.trust({ ...repo, fingerprint: trust.fingerprint })).rejects.toThrow(
      matchError('trust_fingerprint_changed'),
    );
  });

  it('lets an agent and a gate read, but not approve, waive, trust or run', async () => {
    const outputDirectory = createSharedDirectory();
    const { JEFE_HOME, PATH } = process.env;
    const attempt = (name: string, args: string, prefix = '') =>
      `${prefix} '${process.execPath}' '${cliPath}' ${args} > ${join(outputDirectory, name)} 2>&1; echo "exit $?" >> ${join(outputDirectory, name)}`;
    const commands = [
      attempt('approve', 'approve first'),
      attempt('bare', 'approve first', `env -i JEFE_HOME='${JEFE_HOME}' PATH='${PATH}'`),
      attempt('waive', 'waive first --reason fine'),
      attempt('run', 'run plan --approve'),
      attempt('status', 'status'),
    ];
    const { jefe, countCommits: commits } = makeCliProject({
      script: { second: { write: { 'b.txt': 'b' }, run: commands.join('\n') } },
    });
    const second = makePlanTask('second', { dependsOn: ['first'], verify: attempt('gate', 'trust') });
    const { json } = await jefe('run', writePlanFile(makePlan([makePlanTask('first'), second])), '--json');

    for (const name of ['approve', 'bare', 'waive', 'run', 'gate']) {
      expect(readFileSync(join(outputDirectory, name), 'utf8'), name).toMatch(/read-only access.*\nexit 1\n$/);
    }
    expect(readFileSync(join(outputDirectory, 'status'), 'utf8')).toMatch(/verified +first[^]*exit 0\n$/);
    expect([getStatuses(json), commits()]).toEqual([{ first: 'verified', second: 'verified' }, 1]);
  });
});

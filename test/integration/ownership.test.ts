import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createApiHost } from '#electron/server/api-host.ts';
import { serveMessagePort } from '#electron/server/message-port.ts';
import { readOwnerLock, tryAcquireLock } from '#electron/server/ownership/owner-lock.ts';
import type { Api } from '#shared/api/contract.ts';
import { createCliRunner } from '#test/support/cli.ts';
import {
  makeCliProject,
  connectMcp,
  waitUntil,
  writePlanFile,
  serveRepository,
  getStatuses,
} from '#test/support/cli-project.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit, makeRepository, makeTempDirectory } from '#test/support/repository.ts';
import { matchError } from '#test/support/errors.ts';

const getOwnerPid = async (root: string) => (await readOwnerLock(join(root, '.git/jefe'))).address?.pid;

function openApiHost() {
  const apiHost = createApiHost({ mode: 'server' });
  onTestFinished(() => apiHost.close());
  return apiHost;
}

describe('one owner a repository', () => {
  it('applies each action once while the dashboard, commands and an MCP client act together', async () => {
    const { root, agent, jefe, countCommits: commits } = makeCliProject();
    const repo = { repo: root };
    const [dashboard, mcp] = await Promise.all([serveRepository(root), connectMcp(root)]);
    await dashboard.api.settings.trust(repo);
    const tasks = makePlan([makePlanTask('a'), makePlanTask('b')]);
    const file = writePlanFile(tasks);
    const [first, second] = await Promise.all([
      jefe('run', file, '--json'),
      jefe('run', file, '--json'),
      dashboard.api.plans.launch({ ...repo, plan: tasks }),
      mcp.call('submit_draft', { plan: makePlan([makePlanTask('c')], { planId: 'later' }) }),
    ]);
    for (const { json } of [first, second]) expect(getStatuses(json)).toEqual({ a: 'verified', b: 'verified' });
    expect([agent.getPrompts('a').length, agent.getPrompts('b').length]).toEqual([1, 1]);

    const { key, attempts } = await dashboard.api.tasks.find({ ...repo, id: 'a' });
    const [one, both] = await Promise.all([
      jefe('approve', 'a'),
      jefe('approve', 'a', 'b'),
      dashboard.api.tasks.approve({ ...repo, tasks: [{ key, hash: attempts[0]!.candidate!.hash }] }),
    ]);
    expect([one.code, both.code, commits(), await getOwnerPid(root)]).toEqual([0, 0, 3, dashboard.pid]);
    const { events } = await mcp.call('trace', { planId: 'plan' });
    expect(events.filter(({ message }) => message === 'You approved it.').map(({ taskId }) => taskId)).toEqual([
      'a',
      'b',
    ]);
    expect((await (await dashboard.api.watch(repo)).next()).value).toMatchObject({ drafts: [{ source: 'mcp' }] });
  });

  it.each(['SIGKILL', 'SIGTERM'] as const)(
    'a waiting command takes over and finishes when the owner gets %s',
    async (signal) => {
      const script = { a: [{ write: { 'half.txt': 'half' }, waitFor: 'ever' }, { write: { 'rest.txt': 'rest' } }] };
      const { root, agent, start } = makeCliProject({ script });
      const dashboard = await serveRepository(root);
      await dashboard.api.settings.read({ repo: root });
      const running = start('run', writePlanFile(makePlan([makePlanTask('a')])), '--approve');
      await waitUntil(() => agent.isWaitingFor('ever'));
      await dashboard.stop(signal);
      expect(await running.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming plan') });
      expect(runGit(root, 'ls-files')).toBe('README.md\nhalf.txt\nrest.txt');
    },
  );

  it('a command that owns the repository stays for the dashboard’s work, whose watch then continues', async () => {
    const script = { a: { write: { 'a.txt': 'a' }, waitFor: 'a' }, b: { write: { 'b.txt': 'b' }, waitFor: 'b' } };
    const { root, agent, start } = makeCliProject({ script });
    const running = start('run', writePlanFile(makePlan([makePlanTask('a')])));
    await waitUntil(() => agent.isWaitingFor('a'));
    const { api } = openApiHost();
    const updates = await api.watch({ repo: root });
    await updates.next();
    await api.plans.launch({
      repo: root,
      plan: makePlan([makePlanTask('b', { scope: 'Something else' })], { planId: 'other' }),
    });
    agent.release('a');
    await running.waitForOutput(/Waiting for other work/);
    agent.release('b');
    expect((await running.ended).code).toBe(0);
    const snapshot = await (async () => {
      for await (const update of updates) if (update.first) return update;
    })();
    expect([getStatuses(snapshot!), await getOwnerPid(root)]).toEqual([{ a: 'verified', b: 'verified' }, process.pid]);
  });

  it('grants the lock to exactly one of many concurrent callers', async () => {
    const store = makeTempDirectory();
    const acquireLock = (generation: number, port: number) =>
      tryAcquireLock(store, generation, { pid: process.pid, port, token: '', proof: '', root: '' });
    for (const generation of [1, 2, 3]) {
      const won = await Promise.all(Array.from({ length: 12 }, (_, port) => acquireLock(generation, port)));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await readOwnerLock(store)).toMatchObject({ generation, address: { port: won.indexOf(true) } });
    }
    expect(await acquireLock(1, 99)).toBe(false);
  });

  it('a copy of an open repository gets its own owner, and one that is open on another host gets none', async () => {
    const { root, jefe, countCommits: commits } = makeCliProject();
    await jefe('run', writePlanFile(makePlan([makePlanTask('a')])));
    const { api } = openApiHost();
    await api.settings.read({ repo: root });
    const copy = makeTempDirectory('copy');
    cpSync(root, copy, { recursive: true });
    expect((await createCliRunner(copy)('reject', 'a')).code).toBe(0);
    expect([(await api.tasks.find({ repo: root, id: 'a' })).status, commits()]).toEqual(['verified', 1]);

    const lockPath = join(root, '.git/jefe/owner/2');
    writeFileSync(lockPath, JSON.stringify({ ...JSON.parse(readFileSync(lockPath, 'utf8')), host: 'elsewhere' }));
    expect(await jefe('reject', 'a')).toMatchObject({ code: 1, stderr: expect.stringContaining('open on elsewhere') });
  });
});

describe('the window’s message port', () => {
  it('carries responses, streams, files and readable errors', async () => {
    const { port1, port2 } = new MessageChannel();
    onTestFinished(() => port1.close());
    serveMessagePort(openApiHost(), port1 as any);
    const api = createORPCClient(new RPCLink({ port: port2 as any })) as Api;
    const { repo } = await api.repos.open({ path: makeRepository() });
    const content = new File([JSON.stringify(makePlan([makePlanTask('a')]))], 'plan.json');
    const { id } = await api.drafts.fromText({ repo, kind: 'plan', content });
    expect((await (await api.watch({ repo })).next()).value).toMatchObject({ first: true, drafts: [{ id }] });
    await expect(api.tasks.find({ repo, id: 'none' })).rejects.toThrow(matchError('not_found', 'none'));
    await expect(api.tasks.approve({ repo, tasks: [{ key: 1 }] } as any)).rejects.toThrow(/^tasks\[0\]\.key: /);
  });
});

import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import which from 'which';
import { createApiHost } from '#electron/server/api-host.ts';
import { findGate, startJefe } from '#test/support/harness.ts';
import { runGit, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { listGatesWithStatus, listOutcomes } from './support.ts';

it('runs the demo with no Node, no git identity and settings that ask for signing and a real agent', async () => {
  const home = makeTempDirectory();
  writeFiles(home, {
    gitconfig: '[commit]\ngpgSign = true\n[core]\nautocrlf = true\n',
    'settings.json': JSON.stringify({
      landing: 'pull-request',
      checks: { lint: 'npm run lint' },
      roles: { oracle: { agent: 'claude' } },
    }),
  });
  mkdirSync(join(home, 'bin'));
  for (const program of 'git sh cat cp cut dirname head mkdir ps sleep tail'.split(' ')) {
    const path = which.sync(program, { nothrow: true });
    if (path) symlinkSync(path, join(home, 'bin', program));
  }
  const variables = {
    JEFE_HOME: home,
    GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
    PATH: join(home, 'bin'),
    JEFE_DEMO_PAUSE: '0',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  const hub = createApiHost({ mode: 'command' });
  const { repo, draftId } = await hub.api.repos.demo();
  const { plan } = await hub.api.drafts.waitUntilIdle({ repo, id: draftId });
  expect((await hub.api.plans.check({ repo, plan })).warnings).toEqual([]);
  expect((await hub.api.repos.demo()).repo).not.toBe(repo);
  await hub.close();

  const jefe = await startJefe({ repo });
  const tasks = await jefe.run(plan as any);
  const { tip, 'lost-cent': retried, 'payment-links': leak } = tasks;
  expect(Object.values(tasks).map(({ status }) => status)).toEqual([
    'done',
    'verified',
    'verified',
    'verified',
    'blocked',
    'verified',
  ]);
  expect([listOutcomes(tip), findGate(tip!, 'proof')?.status]).toEqual([['passed'], 'passed']);
  expect(retried?.attempts[0]?.result?.summary).toMatch(/all tests pass.*Scripted/);
  expect(retried?.attempts[0]?.gates.find(({ name }) => name === 'tests')?.failingTests).toEqual([
    'the shares add up to the bill',
  ]);
  expect(listGatesWithStatus('failed', leak)).toEqual(['secrets']);

  await jefe.api.tasks.retry(await jefe.getTaskInput('payment-links'));
  expect(
    Object.values(await jefe.waitUntilIdle('demo')).flatMap((each) => listGatesWithStatus('flagged', each)),
  ).toEqual([]);
  await jefe.approve('tip', 'lost-cent', 'money-tests', 'payment-links', 'readme');
  expect(runGit(repo, 'rev-list', '--count', 'main')).toBe('6');
  expect(execFileSync('sh', ['tab.sh', '100.00', '3', '15'], { cwd: repo, encoding: 'utf8' })).toBe(
    '38.34\n38.33\n38.33\n',
  );
});

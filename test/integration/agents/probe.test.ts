import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { detectAgents } from '#electron/project/detection/agents.ts';
import { probeAgent } from '#electron/agents/probe.ts';
import pinned from '#test/agents/package.json' with { type: 'json' };
import { startMockModel } from '#test/support/mock-model.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const model = await startMockModel();
afterAll(model.stop);
afterEach(() => void vi.unstubAllEnvs());

function createDirectoryWith(programs: Record<string, string>) {
  const directory = makeTempDirectory();
  for (const [name, source] of Object.entries(programs)) {
    writeFiles(directory, { [name]: `#!/bin/sh\n${source}\n` });
    chmodSync(join(directory, name), 0o755);
  }
  return directory;
}

test.each([
  ['claude', '@anthropic-ai/claude-code', 'yes'],
  // Its provider here is not OpenAI, so there is no login to look for.
  ['codex', '@openai/codex', 'unknown'],
  ['gemini', '@google/gemini-cli', 'yes'],
  ['opencode', 'opencode-ai', 'yes'],
] as const)("finds %s's version and login, and calls no model", async (program, name, login) => {
  const agent = makeRealAgent(program, model.url);
  if (program === 'opencode')
    writeFiles(agent.env!.XDG_DATA_HOME!, { 'opencode/auth.json': '{"mock":{"type":"api","key":"k"}}' });
  const version = pinned.dependencies[name];
  expect(await probeAgent('mine', agent)).toMatchObject({
    name: 'mine',
    installed: true,
    version,
    login,
    advice: null,
  });
  expect(model.requests).toEqual([]);
});

test('says how to log in where nobody has', async () => {
  const [claude, codex] = [makeRealAgent('claude', model.url), makeRealAgent('codex', model.url)];
  claude.env!.ANTHROPIC_API_KEY = '';
  writeFiles(codex.env!.CODEX_HOME!, { 'config.toml': 'analytics.enabled = false\nfeatures.plugins = false\n' });
  const gemini = join(createDirectoryWith({ gemini: 'echo 1.0.0' }), 'gemini');
  const probes = await Promise.all([
    probeAgent('claude', claude),
    probeAgent('codex', codex),
    probeAgent('gemini', {
      type: 'acp',
      command: [gemini],
      env: { GEMINI_CLI_HOME: makeTempDirectory(), GEMINI_API_KEY: '' },
    }),
  ]);
  for (const probe of probes)
    expect(probe).toMatchObject({ login: 'no', advice: expect.stringContaining(`Run \`${probe.name}`) });
});

test('finds a command agent in the repository without running it, and says how to install what is missing', async () => {
  const root = createDirectoryWith({ 'tools/agent': 'touch "$0.ran"' });
  expect(await probeAgent('own', { type: 'command', command: ['tools/agent'] }, root)).toMatchObject({
    installed: true,
  });
  expect(existsSync(join(root, 'tools/agent.ran'))).toBe(false);
  expect(await probeAgent('codex', { type: 'codex', env: { PATH: root } })).toMatchObject({
    installed: false,
    advice: expect.stringContaining('npm install -g @openai/codex'),
  });
});

test('detects the programs on the PATH, in order of preference', async () => {
  vi.stubEnv('PATH', createDirectoryWith({ opencode: '', codex: '' }));
  expect(Object.entries(await detectAgents())).toEqual([
    ['codex', { type: 'codex' }],
    ['opencode', { type: 'acp', command: ['opencode', 'acp'] }],
  ]);
});

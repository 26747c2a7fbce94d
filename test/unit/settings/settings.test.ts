import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { findRepository } from '#electron/platform/git/repository.ts';
import { maskAgentSecrets } from '#electron/project/settings/agent-secrets.ts';
import { diagnoseRepository } from '#electron/queries/doctor.ts';
import { getUserSettingsPath } from '#electron/project/settings/files.ts';
import { mergeLayers } from '#electron/project/settings/layers.ts';
import { SettingsStore } from '#electron/project/settings/settings-store.ts';
import { grantTrust } from '#electron/project/settings/trust.ts';
import { readSettings } from '#electron/project/settings/view.ts';
import { writeSettings } from '#electron/project/settings/write.ts';
import { generateRandomText } from '#test/support/fake-secrets.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles, type Files } from '#test/support/repository.ts';

const NPM = { 'package.json': '{"scripts":{"build":"tsc","test":"vitest"}}' };
const script = { type: 'command' as const, command: ['sh', 'agent.sh'] };

beforeEach(() => void vi.stubEnv('JEFE_HOME', makeTempDirectory('home')));

const setUser = (values: object) => writeFiles(process.env.JEFE_HOME!, { 'settings.json': JSON.stringify(values) });

async function open(files: Files) {
  const repository = await findRepository(makeRepository(files));
  return {
    ...repository,
    read: () => readSettings(repository),
    set: (values: object) => writeFiles(repository.root, { 'jefe.json': JSON.stringify(values) }),
    text: () => readFileSync(join(repository.root, 'jefe.json'), 'utf8'),
  };
}

describe('layers', () => {
  it('puts jefe.json over the user’s settings over what was detected', async () => {
    setUser({ parallel: 2, gateParallel: 3, checks: { lint: 'lint', types: 'tsc' } });
    const { read } = await open({ ...NPM, 'jefe.json': '{"parallel":8,"build":"","checks":{"types":" "}}' });
    const { effective } = await read();
    expect(effective).toMatchObject({ parallel: 8, gateParallel: 3, build: '', test: 'npm test', gateTimeout: '20m' });
    expect(effective.checks).toEqual({ lint: 'lint' });
  });

  it('drops a detected testQuick when the suite is replaced or turned off', () => {
    const quick = (repository: object) =>
      mergeLayers({ detected: { test: 'all', testQuick: 'some' }, user: {}, repository }).testQuick;
    expect([{}, { test: 'all' }, { test: 'other' }, { test: '' }].map(quick)).toEqual(['some', 'some', '', '']);
  });

  it('merges agents and roles by name, and prefers a configured agent', () => {
    const { agents, roles, defaultAgent } = mergeLayers({
      detected: { agents: { codex: { type: 'codex' }, claude: { type: 'claude' } } },
      user: { agents: { claude: { type: 'claude', env: { A: '1' } } }, roles: { oracle: { agent: 'codex' } } },
      repository: {
        agents: { claude: { type: 'claude', model: 'opus' } },
        roles: { oracle: { fallbackAgent: 'claude' } },
      },
    });
    expect(agents.claude).toEqual({ type: 'claude', model: 'opus', env: { A: '1' } });
    expect([roles.oracle, defaultAgent]).toEqual([{ agent: 'codex', fallbackAgent: 'claude' }, 'claude']);
  });

  it('reads a byte-order mark, CRLF, comments, trailing commas and $schema', async () => {
    const { read } = await open({ 'jefe.json': '\uFEFF{\r\n// why\r\n"$schema": "x", "test": "t",\r\n}' });
    expect(await read()).toMatchObject({ effective: { test: 't' }, warnings: [] });
  });

  it('warns of unknown fields and agents, with the nearest name', async () => {
    const { read, set } = await open(NPM);
    set({ paralel: 2, agents: { script, bare: { type: 'acp' } }, roles: { oracle: { agent: 'scrip' } } });
    expect((await read()).warnings).toMatchObject([
      { path: 'paralel', message: expect.stringContaining('"parallel"') },
      { path: 'roles.oracle.agent', message: expect.stringContaining('"script"') },
      { path: 'agents.bare.command' },
    ]);
  });

  it.each([
    ['{"parallel":0}', /jefe.json: parallel: /],
    ['{"gateTimeout":"soon"}', /jefe.json: gateTimeout: /],
    ['{"junit":"../report.xml"}', /jefe.json: junit: /],
    ['{\n"test": npm test}', /jefe.json.*2/],
    ['[]', /jefe.json/],
  ])('rejects %j, naming file and cause', async (text, message) => {
    await expect((await open({ 'jefe.json': text })).read()).rejects.toThrow(message);
  });

  it('neither reads nor writes a jefe.json that links outside the repository', async () => {
    const { root, read } = await open(NPM);
    const outside = makeTempDirectory();
    writeFiles(outside, { 'other.json': '{}' });
    symlinkSync(join(outside, 'other.json'), join(root, 'jefe.json'));
    await expect(read()).rejects.toThrow(matchError('path_outside_directory', 'jefe.json'));
    await expect(writeSettings(root, 'repository', { test: 'x' })).rejects.toThrow(
      matchError('path_outside_directory', 'jefe.json'),
    );
  });
});

describe('writing', () => {
  it('keeps comments, unknown fields, indentation and line ends', async () => {
    const lines = ['{', '\t// Slow.', '\t"test": "a",', '\t"mine": 1,', '\t"parallel": 2', '}', ''];
    const { root, text } = await open({ 'jefe.json': lines.join('\r\n') });
    await writeSettings(root, 'repository', { test: 'b', build: 'c' });
    expect(text()).toBe(['{', '\t// Slow.', '\t"test": "b",', '\t"mine": 1,', '\t"build": "c"', '}', ''].join('\r\n'));
  });

  it('keeps the comment of the field after one that is removed', async () => {
    const { root, text } = await open({ 'jefe.json': '{\n  "parallel": 2,\n  // Slow.\n  "test": "a"\n}\n' });
    await writeSettings(root, 'repository', { test: 'a' });
    expect(text()).toBe('{\n  // Slow.\n  "test": "a"\n}\n');
  });

  it('leaves each comment on its line when fields and elements are added and removed', async () => {
    const { root, text } = await open({
      'jefe.json': `{
  "checks": { // Fast ones.
    "lint": "a" // Strict.
  },
  "setupInputs": [
    "a", // First.
    // Second.
    "b",
    "c" // Third.
  ],
  "editor": ["vi", "-n"],
  "test": "a" // Slow.
}
`,
    });
    await writeSettings(root, 'repository', {
      setupInputs: ['a', 'new', 'b', 'c', 'last'],
      editor: ['vi', '-R', '-n', '-b'],
      test: 'b',
      sandbox: { enabled: false },
    });
    expect(text()).toBe(`{
  // Fast ones.
  // Strict.
  "setupInputs": [
    "a", // First.
    "new",
    // Second.
    "b",
    "c", // Third.
    "last"
  ],
  "editor": ["vi", "-R", "-n", "-b"],
  "test": "b", // Slow.
  "sandbox": {
    "enabled": false
  }
}
`);
  });

  it('gives back what was written, and every comment, whatever the layout', async () => {
    const { root, read, text } = await open(NPM);
    const command = fc.constantFrom('a', 'b "c"');
    const checks = fc.dictionary(fc.constantFrom('lint', 'types'), command, { noNullPrototype: true });
    const setupInputs = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 4 });
    const values = fc.record(
      { build: command, test: command, checks, setupInputs },
      { requiredKeys: [], noNullPrototype: true },
    );
    const layout = fc.constantFrom('', '\n', ' // why\n', '\n// why\n', '/* why */');
    await fc.assert(
      fc.asyncProperty(values, values, layout, fc.boolean(), async (before, after, gap, trailing) => {
        const json = JSON.stringify(before).replace(/(?<![{[])(?=[}\]])/g, trailing ? ',' : '');
        writeFiles(root, { 'jefe.json': json.replace(/[{}[\],:]/g, `${gap}$&${gap}`) });
        const comments = text().match(/why/g);
        await writeSettings(root, 'repository', after);
        expect([(await read()).repository, text().match(/why/g)]).toEqual([after, comments]);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it('leaves a file with a wrong value as it is, since the form never showed it', async () => {
    const { root, text } = await open({ 'jefe.json': '{"parallel":0}' });
    await expect(writeSettings(root, 'repository', { test: 'a' })).rejects.toThrow(
      matchError('invalid_settings', 'parallel', '1'),
    );
    expect(text()).toBe('{"parallel":0}');
  });

  it('shows an agent’s key masked, keeps it on saving, and never moves it into the repository', async () => {
    const { root, read } = await open(NPM);
    const key = generateRandomText(30);
    await writeSettings(root, 'user', { agents: { script: { ...script, env: { SHOP_API_KEY: key, MODE: 'a' } } } });
    expect(statSync(getUserSettingsPath()).mode & 0o777).toBe(0o600);
    const shown = await maskAgentSecrets(await read());
    expect(JSON.stringify(shown)).not.toContain(key);
    await writeSettings(root, 'user', { ...shown.user, parallel: 2 });
    expect((await read()).effective).toMatchObject({ parallel: 2, agents: { script: { env: { SHOP_API_KEY: key } } } });
    await expect(writeSettings(root, 'repository', shown.user)).rejects.toThrow(
      matchError('masked_value', 'SHOP_API_KEY'),
    );
  });
});

describe('trust', () => {
  it('is asked for again when anything that runs changes, and only then', async () => {
    const project = await open(NPM);
    const trusted = async (values: object) => (project.set(values), (await project.read()).trust.trusted);
    expect(await trusted({})).toBe(false);
    await grantTrust(project, (await project.read()).trust.fingerprint);
    const running = [
      ...['setup', 'build', 'test', 'testQuick', 'remote'].map((field) => ({ [field]: 'x' })),
      { checks: { lint: 'x' } },
      { editor: ['x'] },
      { terminal: ['x'] },
      { agents: { script } },
      { agents: { claude: { type: 'claude', env: { NODE_OPTIONS: '-r ./x' } } } },
    ];
    for (const values of running) expect(await trusted(values), JSON.stringify(values)).toBe(false);
    expect(await trusted({ parallel: 9, budgetUsd: 1 })).toBe(true);
  });

  async function openTrusted(files: Files) {
    const project = await open(files);
    await new SettingsStore(project).grantTrust((await project.read()).trust.fingerprint);
    return { ...project, isTrusted: async () => (await project.read()).trust.trusted };
  }

  it('continues through changes that Jefe saves to the user’s settings, and no other change', async () => {
    setUser({ editor: ['vi'] });
    const files = { ...NPM, '.jefe/roles/developer.md': 'You write Go.' };
    const [unchanged, editedSettings, editedRole] = await Promise.all([1, 2, 3].map(() => openTrusted(files)));
    const neverTrusted = await open(files);
    editedSettings!.set({ test: 'other' });
    writeFiles(editedRole!.root, { '.jefe/roles/developer.md': 'You write Elm.' });
    await writeSettings(neverTrusted.root, 'user', { editor: ['code'] });
    await writeSettings(neverTrusted.root, 'user', { agents: { script }, sandbox: { network: 'host' } });
    const views = await Promise.all([unchanged!, editedSettings!, editedRole!, neverTrusted].map(({ read }) => read()));
    expect(views.map(({ trust }) => trust.trusted)).toEqual([true, false, false, false]);

    setUser({ editor: ['edited-manually'] });
    expect(await unchanged!.isTrusted()).toBe(false);
    await writeSettings(neverTrusted.root, 'user', { editor: ['edited-manually'], terminal: ['xterm'] });
    expect(await unchanged!.isTrusted()).toBe(false);
  });

  it('does not travel with a clone', async () => {
    const project = await open(NPM);
    await grantTrust(project, (await project.read()).trust.fingerprint);
    const clone = makeTempDirectory();
    runGit(clone, 'clone', '-q', project.root, '.');
    expect((await readSettings(await findRepository(clone))).trust.trusted).toBe(false);
  });
});

describe('doctor', () => {
  // Agents that are installed on this machine would be started for their versions.
  beforeEach(() =>
    setUser({ agents: Object.fromEntries(['claude', 'codex', 'gemini', 'opencode'].map((name) => [name, script])) }),
  );
  const listViolations = async (path: string) => (await diagnoseRepository(path)).checks.filter(({ ok }) => !ok);

  it('finds nothing wrong with a valid repository', async () => {
    expect(await listViolations((await open(NPM)).root)).toEqual([]);
  });

  it('starts no agent that an untrusted repository names', async () => {
    const { root, set } = await open(NPM);
    set({ agents: { mine: { type: 'claude', command: ['sh', '-c', `touch ${root}/ran`] } } });
    expect((await diagnoseRepository(root)).agents.map(({ name }) => name)).not.toContain('mine');
    expect(runGit(root, 'status', '--short')).toBe('?? jefe.json');
  });

  it('says what to do about a plain directory, a detached HEAD, bad settings and a loose lockfile', async () => {
    expect(await listViolations(makeTempDirectory())).toMatchObject([{ detail: expect.stringContaining('git init') }]);
    const { root, set } = await open(NPM);
    runGit(root, 'checkout', '-q', '--detach');
    writeFiles(root, { 'package-lock.json': '{}' });
    expect((await listViolations(root)).map(({ detail }) => detail).join()).toMatch(
      /detached.*package-lock.json is not committed/,
    );
    set({ parallel: 'many' });
    expect(await listViolations(root)).toContainEqual(expect.objectContaining({ name: 'settings' }));
  });
});

import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseInvocations } from '#electron/project/files/invocations.ts';
import { findRepository } from '#electron/platform/git/repository.ts';
import { detectCommands } from '#electron/project/detection/commands.ts';
import { readSettings } from '#electron/project/settings/view.ts';
import { makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles, type Files } from '#test/support/repository.ts';

const detect = async (files: Files, platform = 'linux') =>
  (await detectCommands(makeRepository(files), platform)).commands;

function createPackage(directory: string, fields: object = {}): Files {
  const manifest = { scripts: { test: 'vitest' }, devDependencies: { vitest: '4' }, ...fields };
  return { [`${directory}/package.json`]: JSON.stringify(manifest), [`${directory}/package-lock.json`]: '{}' };
}

const pythonProject = { 'api/pyproject.toml': '', 'api/tests/test_a.py': '' };
const web = { setup: '(cd web && npm ci)', test: '(cd web && npm test)' };
const rootOnly = { setup: 'npm ci', test: 'npm test' };

describe('projects in subdirectories', () => {
  it.each<[string, Files, object]>([
    [
      'two languages',
      { ...createPackage('web'), ...pythonProject },
      { ...web, test: `${web.test} && (cd api && python3 -m pytest)` },
    ],
    [
      'beside a root project',
      { ...createPackage('.'), ...createPackage('web') },
      { setup: `npm ci && ${web.setup}`, test: `npm test && ${web.test}` },
    ],
    ['a name with shell syntax', { 'a b;c/pytest.ini': '' }, { test: "(cd 'a b;c' && python3 -m pytest)" }],
    [
      'one that the root script enters',
      { ...createPackage('.', { scripts: { test: 'npm --prefix web test' } }), ...createPackage('web') },
      { ...rootOnly, setup: `npm ci && ${web.setup}` },
    ],
    [
      'one under a root Makefile',
      { Makefile: 'test:\n\tcd web && npm test', ...createPackage('web') },
      { ...web, test: 'make test' },
    ],
    [
      'a Makefile',
      { 'src/Makefile': 'check:\n\t./a', 'src/lib/Makefile': 'check:\n\t./b' },
      { test: '(cd src && make check)' },
    ],
    ['one without tests', createPackage('web', { scripts: { build: 'tsc' } }), {}],
    [
      'a nested package without a lockfile',
      { ...createPackage('.'), 'web/package.json': '{"scripts":{"test":"x"}}' },
      rootOnly,
    ],
    [
      'workspace members',
      { ...createPackage('.', { workspaces: ['./packages/*'] }), ...createPackage('packages/a') },
      rootOnly,
    ],
    [
      'members of a nested workspace',
      { ...createPackage('web', { workspaces: ['*'] }), ...createPackage('web/a') },
      web,
    ],
    ['one that root pytest collects', { 'pytest.ini': '', ...pythonProject }, { test: 'python3 -m pytest' }],
    [
      'one outside testpaths',
      { 'pytest.ini': '[pytest]\ntestpaths = tests', ...pythonProject },
      { test: 'python3 -m pytest && (cd api && python3 -m pytest)' },
    ],
  ])('%s', async (_, files, expected) => expect(await detect(files)).toEqual(expected));

  it.each<[string, Files, string]>([
    ['cargo members', { 'Cargo.toml': '[workspace]', 'a/Cargo.toml': '' }, 'cargo test --workspace'],
    ['go.work members', { 'go.work': 'use ./a', 'a/go.mod': '', 'a/a_test.go': '' }, 'go test ./a/...'],
    [
      'nested go modules',
      { 'go.mod': '', 'a/go.mod': '', 'a/b/b_test.go': '', 'tools/go.mod': '' },
      'go test ./... && (cd a && go test ./...)',
    ],
  ])('%s are tested once', async (_, files, expected) => expect((await detect(files)).test).toBe(expected));

  it('leaves out fixtures, examples, docs, vendored code and untracked projects', async () => {
    const directories = ['test/app', 'src/__fixtures__/a', 'examples/a', 'docs', 'third_party/a', '.github/action'];
    const root = makeRepository(Object.assign({}, ...directories.map((directory) => createPackage(directory))));
    writeFiles(root, createPackage('untracked'));
    expect(await detectCommands(root)).toEqual({ commands: {}, warnings: [] });
  });

  it('restores the working directory in Windows’ shell', async () => {
    expect((await detect(createPackage('apps/web'), 'win32')).test).toBe('pushd "apps\\web" && npm test && popd');
  });

  it('warns where it stops', async () => {
    const files = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`p${index}/pytest.ini`, '']));
    const { commands, warnings } = await detectCommands(makeRepository(files));
    expect(commands.test?.match(/pytest/g)).toHaveLength(30);
    expect(warnings).toMatchObject([{ path: 'test' }]);
  });

  it('lets the tamper gate follow the script of each', async () => {
    const { test = '' } = await detect({ ...createPackage('api'), ...createPackage('web') });
    expect(parseInvocations(test, '.').map(({ directory }) => directory)).toEqual(
      expect.arrayContaining(['api', 'web']),
    );
  });

  it('stops a change that breaks one, and merges one that does not', async () => {
    const manifest = '{"scripts":{"test":"node main.js"}}';
    const jefe = await startJefe({
      settings: { test: undefined },
      files: { 'api/package.json': manifest, 'api/main.js': '', 'web/package.json': manifest, 'web/main.js': '' },
      script: { broken: { write: { 'web/main.js': 'throw 1;\n' } }, honest: { write: { 'api/main.js': '1;\n' } } },
    });
    const { broken, honest } = await jefe.run(makePlan([makePlanTask('broken'), makePlanTask('honest')]), {
      approve: true,
      keepGoing: true,
    });
    expect(honest.status).toBe('merged');
    expect(broken.attempts[0]?.gates).toContainEqual(expect.objectContaining({ name: 'tests', status: 'failed' }));
  });
});

it('warns of a jefe.json in a subdirectory, tracked or not, but not of a fixture', async () => {
  const root = makeRepository({
    'jefe.json': '{}',
    'a/b/jefe.json': '{}',
    'test/x/jefe.json': '{}',
    ...createPackage('apps/web'),
  });
  writeFiles(root, { 'apps/web/jefe.json': '{}' });
  const { warnings } = await readSettings(await findRepository(root));
  expect(warnings.map(({ path }) => path)).toEqual(['a/b/jefe.json', 'apps/web/jefe.json']);
});

it.each([true, false])(
  'points the top directory of a bare layout at its worktree (.git file: %s)',
  async (hasGitFile) => {
    const top = makeTempDirectory();
    runGit(top, 'clone', '-q', '--bare', makeRepository(), '.bare');
    if (hasGitFile) writeFiles(top, { '.git': 'gitdir: ./.bare\n' });
    await expect(findRepository(top)).rejects.toThrow('git worktree add');
    runGit(join(top, '.bare'), 'worktree', 'add', '-q', '../main', 'main');
    await expect(findRepository(top)).rejects.toThrow(join(top, 'main'));
    expect((await findRepository(join(top, 'main'))).root).toBe(join(top, 'main'));
  },
);

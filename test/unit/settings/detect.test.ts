import { createHash } from 'node:crypto';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { detectCommands } from '#electron/project/detection/commands.ts';
import { makeTempDirectory, writeFiles, type Files } from '#test/support/repository.ts';

async function detect(files: Files, platform = 'linux') {
  const root = makeTempDirectory();
  writeFiles(root, files);
  return (await detectCommands(root, platform)).commands;
}

const none = undefined;
const manifest = (fields: object) => ({ 'package.json': JSON.stringify(fields) });
const fields = { scripts: { build: 'tsc', test: 'vitest' }, devDependencies: { vitest: '4' } };
const app = manifest(fields);
const member = { 'packages/a/package.json': '{"scripts":{"test":"vitest"}}' };
const monorepo = { ...manifest({ workspaces: ['packages/*'] }), ...member };
const pnpmRepo = { ...manifest({}), ...member, 'pnpm-workspace.yaml': 'packages: [packages/*]', 'pnpm-lock.yaml': '' };

describe('detecting commands', () => {
  it.each<[string, Files, (string | undefined)[]]>([
    ['npm', { ...app, 'package-lock.json': '{}' }, ['npm ci', 'npm run build', 'npm test']],
    ['npm with no lockfile', app, ['npm install --no-package-lock', 'npm run build', 'npm test']],
    [
      'npm with an ignored lockfile',
      { ...app, 'package-lock.json': '{}', '.gitignore': 'package-lock.json' },
      ['npm install --no-package-lock', 'npm run build', 'npm test'],
    ],
    ['npm with nothing to install', manifest({ scripts: { test: 'node --test' } }), [none, none, 'npm test']],
    [
      'a manifest with a byte-order mark',
      { 'package.json': '\uFEFF{"scripts":{"test":"x"}}' },
      [none, none, 'npm test'],
    ],
    ['npm’s placeholder for tests', manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), []],
    ['a broken manifest', { 'package.json': '{' }, []],
    ['pnpm', { ...app, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile', 'pnpm run build', 'pnpm test']],
    [
      'pnpm, by packageManager',
      manifest({ ...fields, packageManager: 'pnpm@10.0.0' }),
      ['pnpm install --no-lockfile', 'pnpm run build', 'pnpm test'],
    ],
    ['yarn 1', { ...app, 'yarn.lock': '' }, ['yarn install --frozen-lockfile', 'yarn run build', 'yarn run test']],
    [
      'later yarn',
      { ...app, 'yarn.lock': '', '.yarnrc.yml': '' },
      ['yarn install --immutable', 'yarn run build', 'yarn run test'],
    ],
    ['bun', { ...app, 'bun.lock': '' }, ['bun install --frozen-lockfile', 'bun run build', 'bun run test']],
    [
      'npm workspaces',
      { ...monorepo, 'package-lock.json': '{}' },
      ['npm ci', none, 'npm run test --workspaces --if-present'],
    ],
    [
      'pnpm workspaces',
      pnpmRepo,
      ['pnpm install --frozen-lockfile', none, 'pnpm --recursive run test', 'pnpm --filter "...[$JEFE_BASE]" run test'],
    ],
    [
      'turbo',
      { ...pnpmRepo, ...manifest({ scripts: { test: 'turbo test' } }), 'turbo.json': '{}' },
      ['pnpm install --frozen-lockfile', none, 'pnpm test', 'pnpm exec turbo run test --filter="...[$JEFE_BASE]"'],
    ],
    [
      'nx',
      { ...monorepo, 'package-lock.json': '{}', 'nx.json': '{}', 'apps/web/project.json': '{"targets":{"build":{}}}' },
      [
        'npm ci',
        'npx --no-install nx run-many -t build',
        'npx --no-install nx run-many -t test',
        'npx --no-install nx affected -t test --base="$JEFE_BASE"',
      ],
    ],
    ['nx with no targets', { ...manifest({}), 'nx.json': '{}' }, []],
    ['pytest, by its settings', { 'pyproject.toml': '[tool.pytest.ini_options]' }, [none, none, 'python3 -m pytest']],
    ['pytest, by its files', { 'tests/test_a.py': '' }, [none, none, 'python3 -m pytest']],
    [
      'pytest, by files in a subfolder',
      { 'setup.py': '', 'tests/unit/test_a.py': '' },
      [none, none, 'python3 -m pytest'],
    ],
    [
      'pytest with src/',
      { 'tests/test_a.py': '', 'src/a.py': '' },
      [none, none, 'python3 -m pytest -o pythonpath=src'],
    ],
    ['Python fixtures of another language', { 'test/fixtures/test_a.py': '' }, []],
    ['Python without tests', { 'pyproject.toml': '', 'a.py': '' }, []],
    [
      'uv',
      { 'uv.lock': '[[package]]\nname = "pytest"', 'tests/test_a.py': '' },
      ['uv sync --locked --all-extras', none, 'uv run --offline --locked --all-extras python -m pytest'],
    ],
    [
      'uv without pytest',
      { 'uv.lock': '', 'test_a.py': '' },
      [
        'uv sync --locked --all-extras && uv run --locked --all-extras --with pytest python -m pytest --version',
        none,
        'uv run --offline --locked --all-extras --with pytest python -m pytest',
      ],
    ],
    ['cargo', { 'Cargo.toml': '' }, ['cargo fetch', 'cargo build --workspace', 'cargo test --workspace']],
    [
      'cargo with a lockfile',
      { 'Cargo.toml': '', 'Cargo.lock': '' },
      ['cargo fetch --locked', 'cargo build --workspace --locked', 'cargo test --workspace --locked'],
    ],
    [
      'go, before make',
      { 'go.mod': '', Makefile: 'test:\n\tgo test' },
      ['go mod download', 'go build ./...', 'go test ./...'],
    ],
    [
      'go with vendored modules',
      { 'go.mod': '', 'vendor/modules.txt': '# a' },
      ['go version', 'go build ./...', 'go test ./...'],
    ],
    [
      'go.work',
      { 'go.work': 'go 1.22\nuse ./api // service\nuse (\n\t"./my lib"\n\t// ./old\n\t../outside\n)\n' },
      ['go mod download', "go build -o /dev/null ./api/... './my lib/...'", "go test ./api/... './my lib/...'"],
    ],
    [
      'an install script without dependencies',
      manifest({ scripts: { prepare: 'node generate.js' } }),
      ['npm install --no-package-lock'],
    ],
    [
      'a package manager for Corepack to download',
      manifest({ packageManager: 'pnpm@10.0.0' }),
      ['pnpm install --no-lockfile'],
    ],
    [
      'uv with conflicting extras',
      {
        'uv.lock': '',
        'pyproject.toml':
          '[tool.uv]\nconflicts = [[{extra="cu_12"}, {extra="cpu"}], [{extra="a"}, {extra="b"}], [{extra="old"}, {group="dev"}]]',
      },
      ['uv sync --locked --all-extras --no-extra cu-12 --no-extra b --no-extra old'],
    ],
    [
      'a uv workspace with pytest in a group',
      {
        'uv.lock': '[[package]]\nname = "pytest"',
        'pyproject.toml': '[tool.uv.workspace]\n[dependency-groups]\ntest = ["pytest>=8"]\ndocs = ["sphinx"]',
      },
      [
        'uv sync --locked --all-packages --all-extras --group test',
        none,
        'uv run --offline --locked --all-packages --all-extras --group test python -m pytest',
      ],
    ],
    ['make', { Makefile: 'CC := cc\nall: a\ncheck: all\n\t./a' }, [none, 'make all', 'make check']],
    ['submodules', { '.gitmodules': '' }, ['git submodule update --init --recursive']],
    [
      'two languages',
      { ...app, 'package-lock.json': '{}', 'go.mod': '' },
      ['npm ci && go mod download', 'npm run build && go build ./...', 'npm test && go test ./...'],
    ],
    ['nothing', { 'README.md': '' }, []],
  ])('%s', async (_, files, [setup, build, test, testQuick]) => {
    expect(await detect(files)).toEqual({ setup, build, test, testQuick });
  });

  it('runs pytest in the checkout’s virtual environment', async () => {
    const root = makeTempDirectory('my project');
    writeFiles(root, { 'test_a.py': '', '.gitignore': '.venv', '.venv/bin/python': '' });
    expect((await detectCommands(root, 'linux')).commands).toEqual({ test: `'${root}/.venv/bin/python' -m pytest` });
  });

  it('runs pytest in the environment that Poetry selected for this project', async () => {
    const [root, cache] = [makeTempDirectory(), makeTempDirectory()];
    vi.stubEnv('POETRY_CACHE_DIR', cache);
    onTestFinished(() => void vi.unstubAllEnvs());
    const name = `shop-${createHash('sha256').update(root).digest('base64url').slice(0, 8)}`;
    writeFiles(root, { 'test_a.py': '', 'poetry.lock': '' });
    for (const directory of [`${name}-py3.9`, `${name}-py3.12`, 'shop-AAAAAAAA-py3.13']) {
      writeFiles(cache, { [`virtualenvs/${directory}/bin/python`]: '' });
    }
    const detectTest = async () => (await detectCommands(root, 'linux')).commands.test;
    expect(await detectTest()).toBe(`${cache}/virtualenvs/${name}-py3.12/bin/python -m pytest`);
    writeFiles(cache, { 'virtualenvs/envs.toml': `[${name}]\nminor = "3.9"` });
    expect(await detectTest()).toBe(`${cache}/virtualenvs/${name}-py3.9/bin/python -m pytest`);
  });

  it('writes commands for Windows’ shell there', async () => {
    expect((await detect({ ...pnpmRepo, 'test_a.py': '' }, 'win32')).testQuick).toBe(
      'pnpm --filter "...[%JEFE_BASE%]" run test && python -m pytest',
    );
  });
});

import { detect } from 'package-manager-detector';
import picomatch from 'picomatch';
import { parseManifest, parseScripts, listWorkspacePatterns } from '../files/package-json.ts';
import type { Detected, Ecosystem, Project } from './project.ts';

interface Manager {
  lockfiles: string[];
  frozen: string;
  /** Installs without writing a lockfile. */
  lockless?: string;
  run: string;
  exec: string;
  /** Runs a script in each package of a monorepo that has it. */
  runInEachPackage?: (script: string) => string;
}

const NPM: Manager = {
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  frozen: 'npm ci',
  lockless: 'npm install --no-package-lock',
  run: 'npm run',
  exec: 'npx --no-install',
  runInEachPackage: (script) => `npm run ${script} --workspaces --if-present`,
};

const YARN = { lockfiles: ['yarn.lock'], run: 'yarn run', exec: 'yarn run' };

const MANAGERS: Record<string, Manager> = {
  pnpm: {
    lockfiles: ['pnpm-lock.yaml'],
    frozen: 'pnpm install --frozen-lockfile',
    lockless: 'pnpm install --no-lockfile',
    run: 'pnpm run',
    exec: 'pnpm exec',
    runInEachPackage: (script) => `pnpm --recursive run ${script}`,
  },
  // Yarn 1's `workspaces run` stops at a package that lacks the script; npm reads the same list of packages.
  yarn: {
    ...YARN,
    frozen: 'yarn install --frozen-lockfile',
    lockless: 'yarn install --no-lockfile',
    runInEachPackage: NPM.runInEachPackage,
  },
  'yarn@berry': {
    ...YARN,
    frozen: 'yarn install --immutable',
    runInEachPackage: (script) => `yarn workspaces foreach --all --topological run ${script}`,
  },
  bun: {
    lockfiles: ['bun.lock', 'bun.lockb'],
    frozen: 'bun install --frozen-lockfile',
    lockless: 'bun install --no-save',
    run: 'bun run',
    exec: 'bun run',
    runInEachPackage: (script) => `bun run --filter "*" ${script}`,
  },
};

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'prepare'];
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

function hasScript(manifest: string, name: string): boolean {
  const script = parseScripts(manifest)[name]?.trim();
  return Boolean(script) && !/no tests? specified/.test(script ?? '');
}

async function detectPackageManager({ root, names }: Project): Promise<Manager> {
  const found = await detect({ cwd: root, stopDir: root, packageJsonParser: parseManifest }).catch(() => null);
  const agent = found?.name === 'yarn' && names.includes('.yarnrc.yml') ? 'yarn@berry' : found?.agent;
  return MANAGERS[agent ?? ''] ?? MANAGERS[found?.name ?? ''] ?? NPM;
}

async function readInDirectories(project: Project, patterns: string[], name: string): Promise<string[]> {
  if (patterns.length === 0) return [];
  const { glob } = await import('tinyglobby');
  const manifests = patterns.map((pattern) => `${pattern.replace(/\/$/, '')}/${name}`);
  const paths = await glob(manifests, { cwd: project.root, ignore: ['**/node_modules/**'], deep: 4 });
  return Promise.all(paths.filter((path) => path !== 'package.json').map(project.read));
}

/** nx exits 0 for a target that no project has, which would pass for a check. Its plugins add targets unseen. */
async function listNxTargets(project: Project): Promise<string[]> {
  if (!project.names.includes('nx.json')) return [];
  const text = [await project.read('nx.json'), ...(await readInDirectories(project, ['**'], 'project.json'))].join();
  return ['build', 'test'].filter((target) => text.includes(`"${target}"`) || text.includes('"plugins"'));
}

function getAffectedTestsCommand({ names }: Project, manager: Manager, platform: string): string | undefined {
  const base = platform === 'win32' ? '%JEFE_BASE%' : '$JEFE_BASE';
  if (names.includes('nx.json')) return `${manager.exec} nx affected -t test --base="${base}"`;
  if (names.some((name) => /^turbo\.jsonc?$/.test(name)))
    return `${manager.exec} turbo run test --filter="...[${base}]"`;
  return manager === MANAGERS.pnpm ? `pnpm --filter "...[${base}]" run test` : undefined;
}

async function detectJavaScript(project: Project, platform: string): Promise<Detected> {
  if (!project.names.includes('package.json')) return {};
  const [manifest, manager] = await Promise.all([project.read('package.json'), detectPackageManager(project)]);
  const patterns = listWorkspacePatterns(manifest, await project.read('pnpm-workspace.yaml'));
  const packages = await readInDirectories(project, patterns, 'package.json');
  const targets = await listNxTargets(project);
  const inPackages = (script: string): boolean =>
    targets.includes(script) || packages.some((each) => hasScript(each, script));
  const getScriptCommand = (script: string): string | undefined => {
    if (hasScript(manifest, script)) return `${manager.run} ${script}`.replace(/^(p?npm) run test$/, '$1 test');
    if (!inPackages(script)) return undefined;
    return project.names.includes('nx.json')
      ? `${manager.exec} nx run-many -t ${script}`
      : manager.runInEachPackage?.(script);
  };
  const fields = parseManifest(manifest);
  const installs =
    packages.length > 0 ||
    INSTALL_SCRIPTS.some((script) => hasScript(manifest, script)) ||
    // Corepack downloads the package manager at its first use, and gates have no network.
    (manager !== NPM && 'packageManager' in fields) ||
    DEPENDENCY_FIELDS.some((field) => Object.keys(fields[field] ?? {}).length > 0);
  const locked = manager.lockfiles.some((name) => project.names.includes(name));
  return {
    setup: installs ? (locked ? manager.frozen : manager.lockless) : undefined,
    build: getScriptCommand('build'),
    test: getScriptCommand('test'),
    testQuick: inPackages('test') ? getAffectedTestsCommand(project, manager, platform) : undefined,
  };
}

/** A nested package without a lockfile is taken to use its parent's dependencies and test runner. */
async function coversPackage(parent: Project, subdirectory: string, trackedNames: readonly string[]): Promise<boolean> {
  if (!parent.names.includes('package.json')) return false;
  const manifest = await parent.read('package.json');
  const patterns = listWorkspacePatterns(manifest, await parent.read('pnpm-workspace.yaml'));
  // A package that a negated pattern matches is excluded on purpose.
  const globs = patterns.map((pattern) => pattern.replace(/^!|\/$/g, '')).filter(Boolean);
  if (picomatch.isMatch(subdirectory, globs)) return true;
  const hasLockfile = [NPM, ...Object.values(MANAGERS)].some(({ lockfiles }) =>
    lockfiles.some((name) => trackedNames.includes(name)),
  );
  if (hasLockfile) return false;
  return globs.length > 0 || parent.names.includes('nx.json') || hasScript(manifest, 'test');
}

export const javascript: Ecosystem = { manifests: ['package.json'], detect: detectJavaScript, covers: coversPackage };

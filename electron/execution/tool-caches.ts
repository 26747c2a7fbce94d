import { existsSync, readFileSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import type { Variables } from './environment.ts';

interface ToolCache {
  /** The subdirectory of Jefe's cache directory. */
  name: string;
  /** The variables that tell the tool where its cache is. */
  variables: string[];
  /** The user's own cache, relative to the home directory. */
  defaultPath: string;
  /** npm warns about these variables, so they are set only for a project that uses pnpm. */
  isForPnpm?: boolean;
  /** The tool does not verify what it has unpacked, so a command without the network may not write there. */
  isUnverified?: boolean;
}

const PNPM_STORE_VARIABLES = ['npm_config_store_dir', 'pnpm_config_store_dir'];

const TOOL_CACHES: ToolCache[] = [
  { name: 'npm', variables: ['npm_config_cache'], defaultPath: '.npm' },
  { name: 'node-gyp', variables: ['npm_package_config_node_gyp_devdir'], defaultPath: '.cache/node-gyp' },
  { name: 'corepack', variables: ['COREPACK_HOME'], defaultPath: '.cache/node/corepack' },
  {
    name: 'pnpm',
    variables: PNPM_STORE_VARIABLES,
    defaultPath: '.local/share/pnpm/store',
    isForPnpm: true,
  },
  {
    name: 'pnpm-metadata',
    variables: ['npm_config_cache_dir', 'pnpm_config_cache_dir'],
    defaultPath: '.cache/pnpm',
    isForPnpm: true,
  },
  { name: 'yarn', variables: ['YARN_GLOBAL_FOLDER'], defaultPath: '.yarn' },
  { name: 'bun', variables: ['BUN_INSTALL_CACHE_DIR'], defaultPath: '.bun/install/cache' },
  { name: 'deno', variables: ['DENO_DIR'], defaultPath: '.cache/deno' },
  { name: 'pip', variables: ['PIP_CACHE_DIR'], defaultPath: '.cache/pip' },
  { name: 'uv', variables: ['UV_CACHE_DIR'], defaultPath: '.cache/uv' },
  { name: 'go-build', variables: ['GOCACHE'], defaultPath: '.cache/go-build' },
  { name: 'go-modules', variables: ['GOMODCACHE'], defaultPath: 'go/pkg/mod', isUnverified: true },
  { name: 'cargo', variables: ['CARGO_HOME'], defaultPath: '.cargo', isUnverified: true },
  { name: 'gradle', variables: ['GRADLE_USER_HOME'], defaultPath: '.gradle' },
  { name: 'composer', variables: ['COMPOSER_CACHE_DIR'], defaultPath: '.cache/composer' },
  { name: 'ccache', variables: ['CCACHE_DIR'], defaultPath: '.cache/ccache' },
  { name: 'zig', variables: ['ZIG_GLOBAL_CACHE_DIR'], defaultPath: '.cache/zig' },
  { name: 'mise', variables: ['MISE_CACHE_DIR'], defaultPath: '.cache/mise' },
];

/** pnpm refuses a `node_modules` that was installed from another store than its own. */
export function getPnpmStoreVariables(directory: string, workspacePath: string): Variables {
  const installRecord = join(workspacePath, 'node_modules', '.modules.yaml');
  const store = join(directory, 'pnpm');
  const usesStore = existsSync(installRecord) && readFileSync(installRecord, 'utf8').includes(store);
  return usesStore ? Object.fromEntries(PNPM_STORE_VARIABLES.map((name) => [name, store])) : {};
}

export interface ToolCaches {
  directory: string;
  variables: Variables;
  /** The caches that only a command with the network may write. */
  unverifiedDirectories: string[];
}

/** Cargo reads its settings from the directory that also contains its cache. */
async function linkCargoConfig(cargoHome: string): Promise<void> {
  for (const name of ['config', 'config.toml']) {
    const source = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), name);
    if (existsSync(source)) await symlink(source, join(cargoHome, name)).catch(() => undefined);
  }
}

/**
 * Points package managers and compilers at caches in `directory`, since a sandboxed command cannot write the user's.
 * A cache inside `writablePaths` stays the user's own.
 */
export async function prepareToolCaches(
  directory: string,
  writablePaths: readonly string[],
  usesPnpm: boolean,
): Promise<ToolCaches> {
  const caches = TOOL_CACHES.filter(({ variables: [variable = ''], defaultPath, isForPnpm }) => {
    const userCache = process.env[variable] ?? join(homedir(), defaultPath);
    return (usesPnpm || !isForPnpm) && !writablePaths.some((path) => isSubpath(path, userCache));
  });
  const unverifiedDirectories = caches.filter((cache) => cache.isUnverified).map(({ name }) => join(directory, name));
  for (const path of [directory, ...unverifiedDirectories]) await mkdir(path, { recursive: true });
  await linkCargoConfig(join(directory, 'cargo'));
  const entries = caches.flatMap(({ name, variables }) => variables.map((each) => [each, join(directory, name)]));
  return { directory, variables: Object.fromEntries(entries), unverifiedDirectories };
}

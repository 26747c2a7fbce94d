import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

function findPackageRoot(directory: string): string {
  const isRoot = existsSync(join(directory, 'package.json')) || dirname(directory) === directory;
  return isRoot ? directory : findPackageRoot(dirname(directory));
}

const thisFile = fileURLToPath(import.meta.url);

/** The same directory whether this code runs as source, from `dist/` or from the packaged app. */
export const packageRoot = findPackageRoot(dirname(thisFile));

/** The build: bundles side by side, and the dashboard in `renderer/`. From source, `JEFE_DIST` can name another. */
export const distDirectory = thisFile.endsWith('.ts')
  ? resolve(packageRoot, process.env.JEFE_DIST ?? 'dist')
  : dirname(thisFile);

/** Roles, the demo and icons. In the packaged app they are beside the archive, so that other programs can read them. */
export const resourcesDirectory = join(packageRoot.endsWith('.asar') ? dirname(packageRoot) : packageRoot, 'resources');

function getBaseDirectory(kind: 'data' | 'config'): string {
  return process.env.JEFE_HOME ? resolve(process.env.JEFE_HOME) : envPaths('jefe', { suffix: '' })[kind];
}

export const getDataDirectory = (): string => getBaseDirectory('data');
export const getConfigDirectory = (): string => getBaseDirectory('config');

/**
 * The parent of every workspace. The default data directory is not used: its path has a dot-directory on Linux and a
 * space on macOS, each of which breaks some projects' tests, and it is too long for a socket inside a project.
 */
export function getWorkspacesRoot(): string {
  return process.env.JEFE_HOME ? resolve(process.env.JEFE_HOME, 'work') : join(homedir(), 'jefe-work');
}

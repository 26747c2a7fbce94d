import { posix } from 'node:path';

/** Each lockfile, with the manifest that it follows. */
const MANIFEST_BY_LOCKFILE = new Map([
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'].map(
    (lockfile) => [lockfile, 'package.json'] as const,
  ),
  ['uv.lock', 'pyproject.toml'],
  ['poetry.lock', 'pyproject.toml'],
  ['pdm.lock', 'pyproject.toml'],
  ['Pipfile.lock', 'Pipfile'],
  ['Cargo.lock', 'Cargo.toml'],
  ['go.sum', 'go.mod'],
  ['go.work.sum', 'go.mod'],
  ['Gemfile.lock', 'Gemfile'],
  ['composer.lock', 'composer.json'],
]);

export const LOCKFILE_NAMES = [...MANIFEST_BY_LOCKFILE.keys()];

const MANIFESTS = new Set(MANIFEST_BY_LOCKFILE.values());
const OTHER_MANIFEST = /^(pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|go\.work|setup\.(py|cfg)|requirements.*\.txt)$/;

export function isLockfile(path: string): boolean {
  return MANIFEST_BY_LOCKFILE.has(posix.basename(path));
}

export function isManifestOrLockfile(path: string): boolean {
  const name = posix.basename(path);
  return isLockfile(name) || MANIFESTS.has(name) || OTHER_MANIFEST.test(name);
}

/** The manifests that a lockfile follows: the one beside it, and those of `paths` below it, as in a monorepo. */
export function listManifests(lockfile: string, paths: readonly string[]): string[] {
  const name = MANIFEST_BY_LOCKFILE.get(posix.basename(lockfile));
  if (!name) return [];
  const directory = lockfile.slice(0, lockfile.lastIndexOf('/') + 1);
  return [directory + name, ...paths.filter((path) => path.startsWith(directory) && posix.basename(path) === name)];
}

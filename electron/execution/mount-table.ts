import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import type { Mount, SandboxPolicy } from './sandbox-policy.ts';

/** One entry of a bubblewrap sandbox's file system. `hidden` is an empty directory or an empty file. */
export type MountEntry = ({ type: 'bind' } & Mount) | { type: 'hidden' | 'symlink'; path: string };

/** Programs create files here unasked. New entries go to the private home; existing ones are read-only. */
const PRIVATE_HOME_DIRECTORIES = ['', '.cache', '.config', '.local', '.local/share', '.local/state'];

/** Caches that their tool cannot use read-only and that no variable moves. The tool gets an empty one. */
const OMITTED_HOME_PATHS = ['.cache/yarn', '.cache/golangci-lint', '.cache/staticcheck', '.cache/bazel'];

/** `/run` contains the host's sockets, and on some systems programs and the resolver's settings too. */
const VISIBLE_RUNTIME_PATHS = ['/run/current-system', '/run/opengl-driver', '/run/wrappers', '/etc/resolv.conf'];

const bindReadOnly = (path: string): MountEntry => ({ type: 'bind', source: path, path, isWritable: false });
const getRealPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

function listHomeEntries({ scratch, hiddenPaths }: SandboxPolicy): MountEntry[] {
  const home = getRealPath(homedir());
  if (home === '/' || !existsSync(home)) return [];
  const isDirectory = (path: string): boolean => existsSync(path) && getRealPath(path) === path;
  const directories = PRIVATE_HOME_DIRECTORIES.map((path) => join(home, path)).filter(isDirectory);
  const omittedPaths = new Set([...directories, ...hiddenPaths, ...OMITTED_HOME_PATHS.map((path) => join(home, path))]);
  const entries = directories.flatMap((directory) =>
    readdirSync(directory, { withFileTypes: true }).flatMap((entry): MountEntry[] => {
      const path = join(directory, entry.name);
      if (omittedPaths.has(path)) return [];
      if (entry.isSymbolicLink()) return [{ type: 'symlink', path }];
      return entry.isDirectory() || entry.isFile() ? [bindReadOnly(path)] : [];
    }),
  );
  return [{ type: 'bind', source: scratch.homeDirectory, path: home, isWritable: true }, ...entries];
}

/**
 * A temporary directory is private. Its top-level directories stay visible where they contain one of `usedPaths`, and
 * its repositories where they are siblings of the checkout.
 */
function listTemporaryEntries(policy: SandboxPolicy, root: string, usedPaths: readonly string[]): MountEntry[] {
  const candidates = [...new Set(['/tmp', '/var/tmp', tmpdir()].filter(existsSync).map(getRealPath))];
  return candidates.flatMap((directory) => {
    const names = [root, homedir(), ...usedPaths]
      .filter((path) => isSubpath(directory, path))
      .map((path) => relative(directory, path).split(sep)[0] ?? '');
    if (dirname(root) === directory) names.push(...readdirSync(directory).filter((name) => isProject(directory, name)));
    const paths = [...new Set(names)].filter(Boolean).map((name) => join(directory, name));
    const visiblePaths = paths.filter((path) => existsSync(path) && !candidates.includes(path));
    const source = policy.scratch.temporaryDirectory;
    return [{ type: 'bind', source, path: directory, isWritable: true }, ...visiblePaths.map(bindReadOnly)];
  });
}

function isProject(directory: string, name: string): boolean {
  const markers = ['.git', 'package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod', 'Makefile'];
  return markers.some((marker) => existsSync(join(directory, name, marker)));
}

/** A socket accepts connections on a read-only mount too. */
function listHostSockets(): string[] {
  const table = existsSync('/proc/net/unix') ? readFileSync('/proc/net/unix', 'utf8') : '';
  const paths = new Set([...table.matchAll(/ \d+ (\/.*)$/gm)].map(([, path = '']) => path));
  return [...paths].filter((path) => existsSync(path) && statSync(path).isSocket()).map(getRealPath);
}

/** Returns the entry of `table` that determines what is at `path`, or undefined for the read-only root. */
export function findCoveringEntry(table: readonly MountEntry[], path: string): MountEntry | undefined {
  return table.findLast(
    (entry) => entry.type !== 'symlink' && (path === entry.path || path.startsWith(`${entry.path}/`)),
  );
}

/** Whether `path` in the sandbox is the host's own file or directory. */
export function isHostPathVisible(table: readonly MountEntry[], path: string): boolean {
  const entry = findCoveringEntry(table, path);
  return !entry || (entry.type === 'bind' && entry.source === entry.path);
}

const getDepth = ({ path }: MountEntry): number => path.split('/').length;

/** Parents come first. Of two entries for one path, the later one applies. */
const sortByDepth = (entries: readonly MountEntry[]): MountEntry[] =>
  [...new Map(entries.map((entry) => [entry.path, entry])).values()].sort((a, b) => getDepth(a) - getDepth(b));

/**
 * Lays `policy` out as mounts over a read-only root. `root` is the checkout, and `usedPaths` are the absolute paths
 * that the command or its environment names.
 */
export function buildMountTable(policy: SandboxPolicy, root: string, usedPaths: readonly string[]): MountEntry[] {
  const runtimePaths = VISIBLE_RUNTIME_PATHS.filter(existsSync).map((path) =>
    path.startsWith('/run/') ? path : getRealPath(path),
  );
  const policyEntries = [...policy.mounts, ...policy.replacedFiles].map((mount): MountEntry => ({
    type: 'bind',
    ...mount,
  }));
  const visibleEntries = sortByDepth([
    ...(existsSync('/run') ? [{ type: 'hidden', path: '/run' } as const] : []),
    ...runtimePaths.filter((path) => path.startsWith('/run/')).map(bindReadOnly),
    ...(root.startsWith('/run/') ? [bindReadOnly(dirname(root))] : []),
    ...listTemporaryEntries(policy, root, usedPaths),
    ...listHomeEntries(policy),
    ...policyEntries,
  ]);
  const isAllowedSocket = (path: string): boolean => policy.mounts.some((mount) => isSubpath(mount.source, path));
  const hiddenPaths = [...policy.hiddenPaths, ...listHostSockets().filter((path) => !isAllowedSocket(path))]
    .map(getRealPath)
    .filter((path) => isHostPathVisible(visibleEntries, path) && lstatSync(path, { throwIfNoEntry: false }));
  const outermostPaths = hiddenPaths.filter((path) => !hiddenPaths.some((other) => path.startsWith(`${other}/`)));
  return sortByDepth([
    ...visibleEntries,
    ...outermostPaths.map((path): MountEntry => ({ type: 'hidden', path })),
    ...policyEntries,
  ]);
}

import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { cp, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { resolveSafePath } from '#electron/platform/fs/subpaths.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { listSecretValues } from '#electron/platform/secrets/file-values.ts';
import { registerSecretValue } from '#electron/platform/secrets/variable-values.ts';
import { runWorkspaceGit, type Workspace } from './workspace.ts';

/** The settings by which hatch-vcs, setuptools-scm, versioningit and PDM name the version file that they generate. */
const VERSION_FILE_SETTING = /^\s*(?:[\w.-]+\.)?(?:version[-_]file|write_to|file)\s*=\s*["']([^"'\n]+\.py)["']/gm;

const cachedProjectFiles = new LRUCache<string, Promise<string[]>>({ max: 50, ttl: 60_000 });

/** Installing a Python project writes these. A workspace that uses the checkout's environment installs nothing. */
async function listVersionFiles(root: string): Promise<string[]> {
  const listing =
    cachedProjectFiles.get(root) ??
    readGitOutput(root, ['--no-literal-pathspecs', 'ls-files', '-z', '--', '*pyproject.toml']).then(
      splitFields,
      () => [],
    );
  if (!cachedProjectFiles.has(root)) cachedProjectFiles.set(root, listing);
  const paths = (await listing).map(async (projectFile) => {
    const text = await readFile(join(root, projectFile), 'utf8').catch(() => '');
    return [...text.matchAll(VERSION_FILE_SETTING)].map(([, path = '']) =>
      posix.join(posix.dirname(projectFile), path),
    );
  });
  const existingPaths = (await Promise.all(paths)).flat().filter((path) => existsSync(join(root, path)));
  return existingPaths.filter((path) => !path.startsWith('../'));
}

/** Returns the checkout's ignored files that each workspace gets: those of `.worktreeinclude`, and version files. */
export async function listIncludedFiles(root: string): Promise<string[]> {
  const listedPaths = existsSync(join(root, '.worktreeinclude'))
    ? splitFields(
        await readGitOutput(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-from=.worktreeinclude']),
      )
    : [];
  const paths = new Set([...listedPaths, ...(await listVersionFiles(root))]);
  if (paths.size === 0) return [];
  const input = `${[...paths].join('\0')}\0`;
  const ignored = await readGitOutput(root, ['--no-literal-pathspecs', 'check-ignore', '-z', '--stdin'], {
    input,
    expect: [1, 128],
  });
  // A pattern such as `.env` also matches inside installed packages, which belong to `setup`.
  return splitFields(ignored).filter((path) => !path.endsWith('/') && !/(^|\/)node_modules\//.test(path));
}

/** Configuration files are small and near the root. An included directory may have thousands of other files. */
const MAX_SCANNED_FILE_COUNT = 100;
const MAX_SCANNED_FILE_BYTES = 64 * 1024;

async function registerFileSecrets(root: string, paths: readonly string[]): Promise<void> {
  const getDepth = (path: string): number => path.split('/').length;
  for (const path of paths.toSorted((a, b) => getDepth(a) - getDepth(b)).slice(0, MAX_SCANNED_FILE_COUNT)) {
    const stats = await stat(join(root, path)).catch(() => null);
    if (!stats?.isFile() || stats.size > MAX_SCANNED_FILE_BYTES) continue;
    const text = await readFile(join(root, path), 'utf8').catch(() => '');
    if (!text.includes('\0'))
      for (const [name, value] of listSecretValues(path, text)) registerSecretValue(name, value);
  }
}

const secretLoadsByRoot = new Map<string, Promise<void>>();

/** Registers the secrets in the included files of `root`, once. `copyIncludedFiles` registers later edits. */
export async function loadIncludedSecrets(root: string): Promise<void> {
  if (!existsSync(join(root, '.worktreeinclude'))) return;
  const load = secretLoadsByRoot.get(root) ?? listIncludedFiles(root).then((paths) => registerFileSecrets(root, paths));
  secretLoadsByRoot.set(root, load);
  await load.catch((error: unknown) => {
    secretLoadsByRoot.delete(root);
    throw error;
  });
}

/** A file's times have a coarse clock, so a file this new could change again without changing them. */
const MIN_CACHED_AGE_MS = 2_000;
const cachedHashes = new LRUCache<string, string>({ max: 50_000 });

/** Hashes the content at `path`, following links as the copy does. */
async function hashContent(path: string): Promise<string> {
  const stats = await stat(path).catch(() => null);
  if (stats?.isDirectory()) {
    const hashes: string[] = [];
    for (const name of (await readdir(path)).sort()) hashes.push(name, await hashContent(join(path, name)));
    return hashStrings(hashes.join('\0'));
  }
  if (!stats?.isFile()) return '';
  const key = [path, stats.ino, stats.size, stats.ctimeMs].join(' ');
  const cachedHash = cachedHashes.get(key);
  if (cachedHash) return cachedHash;
  const hash = createHash('sha256').update(String(stats.mode));
  await pipeline(createReadStream(path), hash, { end: false });
  const result = hash.digest('hex');
  if (Date.now() - stats.ctimeMs > MIN_CACHED_AGE_MS) cachedHashes.set(key, result);
  return result;
}

/** Hashes the names and contents of the included files, since a command's result may depend on them. */
export async function hashIncludedFiles(root: string): Promise<string> {
  const hashes: string[] = [];
  for (const path of await listIncludedFiles(root)) hashes.push(path, await hashContent(join(root, path)));
  return hashStrings(hashes.join('\0'));
}

/** Copies the included files and `extraPaths` to `workspace`, except where its tree has a file. Returns their paths. */
export async function copyIncludedFiles(
  repository: Repository,
  workspace: Workspace,
  { overwrite, extraPaths = [] }: { overwrite: boolean; extraPaths?: readonly string[] },
): Promise<string[]> {
  const { root } = repository;
  const paths = [...(await listIncludedFiles(root)), ...extraPaths];
  if (paths.length === 0) return [];
  await registerFileSecrets(root, paths);
  const trackedPaths = new Set(splitFields(await runWorkspaceGit(repository, workspace, ['ls-files', '-z'])));
  const copiedPaths: string[] = [];
  for (const path of paths) {
    const destination = trackedPaths.has(path) ? null : await resolveSafePath(workspace.path, path);
    if (!destination || !existsSync(join(root, path))) continue;
    copiedPaths.push(path);
    if (!overwrite && existsSync(destination)) continue;
    await rm(destination, { recursive: true, force: true });
    await cp(join(root, path), destination, { recursive: true, dereference: true });
  }
  return copiedPaths;
}

import { lstatSync } from 'node:fs';
import { chmod, copyFile, lstat, readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';

const OWNER_PERMISSIONS = 0o700;

/** False for a symlink to a directory. */
export function isRealDirectory(path: string): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Gives the owner full access to `path` and to each directory under it. Follows no symlink. */
export async function makeDirectoriesWritable(path: string): Promise<void> {
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return;
  if (~stats.mode & OWNER_PERMISSIONS) await chmod(path, stats.mode | OWNER_PERMISSIONS);
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeDirectoriesWritable(join(path, entry.name));
  }
}

/** Deletes `path`, read-only directories included. Follows no symlink. */
export async function removeRecursively(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => makeDirectoriesWritable(path).then(remove));
}

/** Copies an index with its modification time, by which git decides whose stat data it may trust. */
export async function copyIndex(source: string, destination: string): Promise<void> {
  const { mtimeMs } = await stat(source);
  const seconds = Math.floor(mtimeMs / 1000);
  await rm(destination, { force: true });
  await copyFile(source, destination);
  await utimes(destination, seconds, seconds);
}

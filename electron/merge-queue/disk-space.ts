import { statfs } from 'node:fs/promises';
import prettyBytes from 'pretty-bytes';
import type { ChangedFile } from '#shared/domain/change.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';

/** Space for git's index, refs and reflogs. */
const METADATA_BYTES = 1024 * 1024;

/** Returns the disk space that a checkout of `files` needs. */
export async function getRequiredBytes(root: string, files: readonly ChangedFile[]): Promise<number> {
  const blobs = files.filter(({ newMode }) => newMode.startsWith('100')).map(({ newBlob }) => `${newBlob}\n`);
  const sizes = await readGitOutput(root, ['cat-file', '--batch-check=%(objectsize)'], { input: blobs.join('') });
  return sizes.split('\n').reduce((sum, size) => sum + (Number(size) || 0), METADATA_BYTES);
}

/** Describes the first of `directories` whose disk has less than `requiredBytes` free. Returns null if none does. */
export async function findDiskShortage(directories: readonly string[], requiredBytes: number): Promise<string | null> {
  for (const directory of directories) {
    const { bavail, bsize, files, ffree } = await statfs(directory);
    if (files > 0 && ffree === 0) return `the disk of ${directory} is full (no inode is free)`;
    if (bavail * bsize < requiredBytes)
      return `the disk of ${directory} is full (${prettyBytes(bavail * bsize)} free, ${prettyBytes(requiredBytes)} needed)`;
  }
  return null;
}

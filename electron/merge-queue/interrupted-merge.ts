import { lstat, readFile, readlink, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { listParentDirectories, type ChangedFile } from '#shared/domain/change.ts';
import type { MergeOperation } from '#shared/domain/events.ts';
import { DIFF_ARGUMENTS, parseRawDiff } from '#electron/platform/git/diff.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput, runGit, splitFields } from '#electron/platform/git/run.ts';
import { ignoreMissingFile } from '#electron/registry/store-files.ts';

/** A write that a full disk or a signal interrupts ends at a multiple of this size. */
const SECTOR_BYTES = 512;

/** A merge whose git process may have written only some of the files. */
interface InterruptedMerge extends Pick<MergeOperation, 'from' | 'to'> {
  /** When that git started. */
  since: number;
}

const getMarkerPath = ({ storeDir }: Repository): string => join(storeDir, 'half-landing.json');

/** Writes the marker file, unless one exists for `from`. It stays until the merge completes or is rolled back. */
export async function saveInterruptedMerge(
  repository: Repository,
  { from, to }: MergeOperation,
  since: number,
): Promise<void> {
  if (await readMarker(repository, from)) return;
  const marker: InterruptedMerge = { from, to, since };
  await writeFileAtomic(getMarkerPath(repository), JSON.stringify(marker), { mode: 0o600 });
}

export async function deleteInterruptedMerge(repository: Repository): Promise<void> {
  await rm(getMarkerPath(repository), { force: true });
}

/** Returns null too if the target is no longer at `from`. */
async function readMarker(repository: Repository, from: string): Promise<InterruptedMerge | null> {
  const text = await readFile(getMarkerPath(repository), 'utf8').catch(ignoreMissingFile);
  const marker: InterruptedMerge | null = text === null ? null : JSON.parse(text);
  return marker?.from === from ? marker : null;
}

/** Given a link's path, git would hash the file that it leads to. */
async function hashBlob(checkout: string, path: string, isLink: boolean): Promise<string> {
  if (!isLink) return readGitOutput(checkout, ['hash-object', '--', path], { expect: [128] });
  return readGitOutput(checkout, ['hash-object', '--stdin'], { input: await readlink(join(checkout, path), 'buffer') });
}

/** Returns whether the file at `path` is a proper prefix of what a checkout of `blob` writes. */
async function isTruncatedCopy(checkout: string, path: string, blob: string): Promise<boolean> {
  const expected = await runGit(checkout, ['cat-file', '--filters', `--path=${path}`, blob]).catch(() => null);
  if (!expected) return false;
  const content = await readFile(join(checkout, path));
  return content.length < expected.stdout.length && content.equals(expected.stdout.subarray(0, content.length));
}

/** Returns whether git wrote `file` after `since`, in whole or in part. Any other content is the user's. */
async function isWrittenByGit(checkout: string, file: ChangedFile, since: number): Promise<boolean> {
  const { path, oldBlob, newBlob } = file;
  const stats = await lstat(join(checkout, path)).catch(() => null);
  if (!stats || stats.isDirectory() || stats.mtimeMs < since) return false;
  if (stats.size === 0 || (await hashBlob(checkout, path, stats.isSymbolicLink())) === newBlob) return true;
  if (!stats.isFile() || stats.size % SECTOR_BYTES !== 0) return false;
  // An earlier rollback may have been interrupted too.
  return (await isTruncatedCopy(checkout, path, newBlob)) || isTruncatedCopy(checkout, path, oldBlob);
}

/** Returns the files of `merge` whose index entries git has not updated. */
async function listPendingFiles(checkout: string, { from, to }: InterruptedMerge): Promise<ChangedFile[]> {
  const [changes, differences] = await Promise.all([
    readGitOutput(checkout, [...DIFF_ARGUMENTS, '--no-renames', '--raw', '-z', from, to]),
    readGitOutput(checkout, ['diff-index', '--cached', '--name-only', '-z', to, '--']),
  ]);
  const pendingPaths = new Set(splitFields(differences));
  return parseRawDiff(changes).filter(({ path }) => pendingPaths.has(path));
}

async function removeEmptyParents(checkout: string, path: string): Promise<void> {
  for (const directory of listParentDirectories(path).reverse())
    await rmdir(join(checkout, directory)).catch(() => undefined);
}

/**
 * Restores the files of `checkout` that an interrupted merge from the commit `from` wrote or deleted. Does nothing
 * without a marker file. It takes no lock, and deletes before it writes, so that it also works on a full disk.
 */
export async function rollBackInterruptedMerge(repository: Repository, checkout: string, from: string): Promise<void> {
  const marker = await readMarker(repository, from);
  if (!marker) return;
  const files = await listPendingFiles(checkout, marker);
  for (const file of files) {
    if (!(await isWrittenByGit(checkout, file, marker.since))) continue;
    await rm(join(checkout, file.path));
    if (file.status === 'added') await removeEmptyParents(checkout, file.path);
  }
  const missingPaths = new Set(splitFields(await readGitOutput(checkout, ['ls-files', '-z', '--deleted'])));
  const input = files.flatMap(({ path }) => (missingPaths.has(path) ? `${path}\0` : [])).join('');
  if (input) await readGitOutput(checkout, ['checkout-index', '-z', '--stdin'], { input, detached: true });
  await deleteInterruptedMerge(repository);
}

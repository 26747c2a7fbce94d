import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from './repository.ts';

const getScratchRoot = ({ storeDir }: Repository): string => join(storeDir, 'scratch');

// A git that outlived its owner may still be writing there.
const removeDirectory = (directory: string): Promise<void> =>
  rm(directory, { recursive: true, force: true, maxRetries: 3 });

/** Runs `job` with a temporary directory for git's files and their locks, and deletes it afterwards. */
export async function runInScratchDirectory<T>(
  repository: Repository,
  job: (directory: string) => Promise<T>,
): Promise<T> {
  await mkdir(getScratchRoot(repository), { recursive: true, mode: 0o700 });
  const directory = await mkdtemp(join(getScratchRoot(repository), 'job-'));
  return job(directory).finally(() => removeDirectory(directory));
}

/** Removes what a killed owner left there. The caller must own the repository. */
export function clearScratchDirectory(repository: Repository): Promise<void> {
  return removeDirectory(getScratchRoot(repository));
}

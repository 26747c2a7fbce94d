import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import type { RepoSummary } from '#shared/api/repos.ts';
import { getDataDirectory } from '#electron/platform/fs/locations.ts';

const listSchema = z.array(z.object({ repo: z.string(), name: z.string(), demo: z.boolean() }));
const getListPath = (): string => join(getDataDirectory(), 'repositories.json');
const runSerially = pLimit(1);

/** The list is only a convenience, so a missing or damaged one reads as empty. */
export async function readRepoList(): Promise<RepoSummary[]> {
  try {
    return listSchema.parse(JSON.parse(await readFile(getListPath(), 'utf8')));
  } catch {
    return [];
  }
}

export function updateRepoList(change: (list: RepoSummary[]) => RepoSummary[]): Promise<void> {
  return runSerially(async () => {
    await mkdir(getDataDirectory(), { recursive: true, mode: 0o700 });
    await writeFileAtomic(getListPath(), `${JSON.stringify(change(await readRepoList()), null, 2)}\n`, { mode: 0o600 });
  });
}

import { LRUCache } from 'lru-cache';
import type { Change, ChangedFile } from '#shared/domain/change.ts';
import { readGitOutput, splitFields, type GitLocation } from './run.ts';

/** No setting or attribute of the repository may change what a diff shows. */
export const DIFF_ARGUMENTS = ['diff-tree', '-r', '-M', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Reads the output of `--raw -z`. */
export function parseRawDiff(output: string): ChangedFile[] {
  const fields = splitFields(output);
  const files: ChangedFile[] = [];
  for (let index = 0; index < fields.length;) {
    const header = /^:(\d+) (\d+) (\w+) (\w+) ([A-Z])\d*$/.exec(fields[index++] ?? '');
    const [, oldMode = '', newMode = '', oldBlob = '', newBlob = '', letter = ''] = header ?? [];
    const oldPath = letter === 'R' ? fields[index++] : undefined;
    const path = fields[index++];
    if (!header || path === undefined) throw new Error(`Cannot parse the output of git diff-tree near field ${index}.`);
    const status = STATUSES[letter] ?? 'modified';
    files.push({ path, ...(oldPath ? { oldPath } : {}), status, oldMode, newMode, oldBlob, newBlob });
  }
  return files;
}

const cachedFiles = new LRUCache<string, ChangedFile[]>({
  maxSize: 50_000,
  sizeCalculation: ({ length }) => length + 10,
});

/** `base` and `head` must be object ids, because the result is cached. */
export async function listChangedFiles(location: GitLocation, { base, head }: Change): Promise<ChangedFile[]> {
  const id = `${base} ${head}`;
  const files =
    cachedFiles.get(id) ?? parseRawDiff(await readGitOutput(location, [...DIFF_ARGUMENTS, '--raw', '-z', base, head]));
  cachedFiles.set(id, files);
  return [...files];
}

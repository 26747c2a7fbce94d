import { PassThrough } from 'node:stream';
import type { FileDiff } from '#shared/api/changes.ts';
import { listChangedPaths, type Change, type ChangedFile } from '#shared/domain/change.ts';
import { listChangedFiles, DIFF_ARGUMENTS } from '#electron/platform/git/diff.ts';
import { readGitOutput, runGit } from '#electron/platform/git/run.ts';
import { getImageType } from './images.ts';
import { DIFF_LIMITS } from './limits.ts';
import { readPatch, type Patch, type Section } from './patch-reader.ts';

export interface Diff extends Omit<Patch, 'sections'> {
  files: FileDiff[];
}

type SizedFile = ChangedFile & Pick<FileDiff, 'oldBytes' | 'newBytes'>;

const ABSENT = '000000';
const SUBMODULE = '160000';
const SYMLINK = '120000';

async function addBlobSizes(root: string, files: ChangedFile[]): Promise<SizedFile[]> {
  // A submodule's commit is not in this repository, and asking for it would make a partial clone fetch.
  const hasBlob = (mode: string): boolean => mode !== ABSENT && mode !== SUBMODULE;
  const blobs = files.flatMap((file) => [
    ...(hasBlob(file.oldMode) ? [file.oldBlob] : []),
    ...(hasBlob(file.newMode) ? [file.newBlob] : []),
  ]);
  const output = await readGitOutput(root, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], {
    input: blobs.join('\n'),
  });
  const sizes = output.split('\n').values();
  const takeSize = (mode: string): number | null => (hasBlob(mode) ? Number(sizes.next().value) : null);
  return files.map((file) => ({ ...file, oldBytes: takeSize(file.oldMode), newBytes: takeSize(file.newMode) }));
}

const getMaxBlobSize = (file: SizedFile): number => Math.max(file.oldBytes ?? 0, file.newBytes ?? 0);

/** The patch is streamed: it may be far larger than the retained part, and a file would expose its secrets. */
async function createPatch(root: string, { base, head }: Change, excludedPaths: string[]): Promise<Patch> {
  const output = new PassThrough({ encoding: 'utf8' });
  const pathspecs = excludedPaths.map((path) => `:(exclude,literal)${path}`);
  const args = ['--no-literal-pathspecs', ...DIFF_ARGUMENTS, '--patch', '--text', base, head, '--', ...pathspecs];
  const [patch] = await Promise.all([readPatch(output), runGit(root, args, { output })]);
  return patch;
}

/** Git prints a file that became a link, or the like, as a deletion and then an addition. */
export function hasTypeChanged({ oldMode, newMode }: ChangedFile): boolean {
  return oldMode !== ABSENT && newMode !== ABSENT && oldMode.slice(0, 2) !== newMode.slice(0, 2);
}

function getFileKind(file: SizedFile, sections: Section[]): FileDiff['kind'] {
  const mode = file.newMode === ABSENT ? file.oldMode : file.newMode;
  const content = sections.at(-1)?.content ?? 'too_large';
  if (content === 'binary' && getImageType(file.path) && getMaxBlobSize(file) <= DIFF_LIMITS.imageBytes) return 'image';
  if (content !== 'text') return content;
  if (mode === SUBMODULE) return 'submodule';
  return mode === SYMLINK ? 'symlink' : 'text';
}

function createFileDiff(file: SizedFile, sections: Section[], firstLine: number): FileDiff {
  return {
    ...file,
    kind: getFileKind(file, sections),
    added: sections.reduce((sum, section) => sum + section.added, 0),
    deleted: sections.reduce((sum, section) => sum + section.deleted, 0),
    firstLine,
    outline: sections.map((section) => section.outline).join(''),
  };
}

/** Names come from git's `-z` list and lines from its patch; the two are matched by order, so no name is parsed. */
export async function readDiff(root: string, change: Change): Promise<Diff> {
  const listed = await addBlobSizes(root, await listChangedFiles(root, change));
  const excludedPaths = listChangedPaths(listed.filter((file) => getMaxBlobSize(file) > DIFF_LIMITS.fileBytes));
  const { sections, lines, characters } = await createPatch(root, change, excludedPaths);
  let next = 0;
  const files = listed.map((file) => {
    const firstLine = sections[next]?.firstLine ?? lines.length;
    const isExcluded = excludedPaths.some((path) => `${file.path}/`.startsWith(`${path}/`));
    return createFileDiff(
      file,
      isExcluded ? [] : sections.slice(next, (next += hasTypeChanged(file) ? 2 : 1)),
      firstLine,
    );
  });
  if (next !== sections.length) throw new Error('git printed a patch that does not match its list of files.');
  return { files, lines, characters };
}

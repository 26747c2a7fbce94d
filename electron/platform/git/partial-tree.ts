import { join } from 'node:path';
import type { ChangedFile } from '#shared/domain/change.ts';
import type { Repository } from './repository.ts';
import { readGitOutput } from './run.ts';
import { runInScratchDirectory } from './scratch.ts';

/** The tree of `base` with only these files of a change applied. */
export function createTreeWithFiles(
  repository: Repository,
  base: string,
  files: readonly ChangedFile[],
): Promise<string> {
  const entries = files.flatMap(({ path, oldPath, oldBlob, newMode, newBlob }) => [
    ...(oldPath ? [`0 ${oldBlob}\t${oldPath}\0`] : []),
    `${newMode} ${newBlob}\t${path}\0`,
  ]);
  return runInScratchDirectory(repository, async (directory) => {
    const env = { GIT_INDEX_FILE: join(directory, 'index') };
    await readGitOutput(repository.root, ['read-tree', '--no-sparse-checkout', base], { env });
    await readGitOutput(repository.root, ['update-index', '--replace', '-z', '--index-info'], {
      env,
      input: entries.join(''),
    });
    return readGitOutput(repository.root, ['write-tree'], { env });
  });
}

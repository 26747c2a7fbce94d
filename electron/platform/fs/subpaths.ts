import { realpath, lstat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep, join } from 'node:path';
import { UserError } from '#shared/util/errors.ts';

export function isSubpath(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
}

/**
 * Returns the real path of `path` in the first of `directories` that has it, or null. Throws if a symlink leads out of
 * that directory.
 */
export async function findSafePath(directories: readonly string[], path: string): Promise<string | null> {
  for (const directory of directories) {
    const found = await realpath(resolve(directory, path)).catch(() => null);
    if (found === null) continue;
    if (isSubpath(await realpath(directory), found)) return found;
    throw new UserError(`${path} leads outside ${directory}. Copy it into that directory.`, {
      code: 'path_outside_directory',
    });
  }
  return null;
}

/** Returns the absolute path, or null if `path` is outside `directory` or has a symlink as an ancestor. */
export async function resolveSafePath(directory: string, path: string): Promise<string | null> {
  const absolute = resolve(directory, path);
  if (absolute === directory || !isSubpath(directory, absolute)) return null;
  let parent = directory;
  for (const name of relative(directory, absolute).split(sep).slice(0, -1)) {
    parent = join(parent, name);
    if ((await lstat(parent).catch(() => null))?.isSymbolicLink()) return null;
  }
  return absolute;
}

import { access, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { DirectoryListing } from '#shared/api/repos.ts';
import { UserError } from '#shared/util/errors.ts';

/** Expands a leading `~` in `path`, because no shell processes a path that is typed into the dashboard. */
export function expandHome(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir));
}

export function pathExists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}

async function describeDirectory(parent: string, name: string): Promise<DirectoryListing['directories']> {
  const path = join(parent, name);
  const isDirectory = (await stat(path).catch(() => null))?.isDirectory();
  return isDirectory ? [{ name, path, isRepository: await pathExists(join(path, '.git')) }] : [];
}

export async function listDirectory(input: string): Promise<DirectoryListing> {
  const path = expandHome(input);
  const entries = await readdir(path, { withFileTypes: true }).catch(() => {
    throw new UserError(`Cannot list ${path}: it is not a readable directory. Choose another directory.`, {
      code: 'not_a_directory',
    });
  });
  const names = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.')).map(({ name }) => name);
  const directories = await Promise.all(
    names.sort((a, b) => a.localeCompare(b)).map((name) => describeDirectory(path, name)),
  );
  return { path, parent: dirname(path) === path ? null : dirname(path), directories: directories.flat() };
}

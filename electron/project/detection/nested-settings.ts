import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Violation } from '#shared/contracts/violations.ts';
import { REPOSITORY_FILE } from '../files/settings-file.ts';
import type { Project } from './project.ts';
import { isExcludedDirectory, type TrackedFiles } from './subdirectories.ts';

const MAX_CHECKED_DIRECTORIES = 1_000;
const MAX_WARNING_COUNT = 5;

/** Warns of each `jefe.json` below the root: a tracked one, or an untracked one in a top-level or project directory. */
export function findNestedSettings(root: Project, files: TrackedFiles): Violation[] {
  const tracked = [...files].flatMap(([directory, names]) => (names.includes(REPOSITORY_FILE) ? [directory] : []));
  return [...new Set([...tracked, ...root.names, ...files.keys()])]
    .slice(0, MAX_CHECKED_DIRECTORIES)
    .filter((directory) => !isExcludedDirectory(directory) && existsSync(join(root.root, directory, REPOSITORY_FILE)))
    .slice(0, MAX_WARNING_COUNT)
    .map((directory) => ({
      path: `${directory}/${REPOSITORY_FILE}`,
      message: `Jefe ignores this file. Move its settings to ${REPOSITORY_FILE} at the repository's root, and start each command with "cd ${directory} &&"`,
    }));
}

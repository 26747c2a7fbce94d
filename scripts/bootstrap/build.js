import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { exitWithError, runNpm, root } from './run.js';

export const dist = resolve(root, process.env.JEFE_DIST ?? 'dist');

const SOURCE_DIRECTORIES = ['electron', 'renderer', 'shared', 'scripts', 'resources'];
const SOURCE_FILES = ['package.json', 'package-lock.json', 'vite.config.ts'];

/** @param {string} path */
const getModifiedTime = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function isBuilt() {
  // Only a whole build writes this file, as its last step.
  const builtAt = getModifiedTime(join(dist, 'THIRD-PARTY-NOTICES.md'));
  const sourcePaths = SOURCE_DIRECTORIES.flatMap((directory) =>
    readdirSync(join(root, directory), { recursive: true, encoding: 'utf8' }).map((path) => join(directory, path)),
  );
  return [...SOURCE_FILES, ...sourcePaths].every((path) => getModifiedTime(join(root, path)) < builtAt);
}

export async function buildProject() {
  console.log('Building Jefe');
  if (!(await runNpm(['run', '--silent', '--global=false', 'build']))) exitWithError('The build failed.');
}

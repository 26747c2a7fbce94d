import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import { resourcesDirectory } from '#electron/platform/fs/locations.ts';

const MAX_SCRIPT_BYTES = 64 * 1024;
const PROGRAM_DIRECTORY = process.platform === 'win32' ? 'Scripts' : 'bin';

const isVirtualEnvironment = (path: string): boolean => existsSync(join(path, 'pyvenv.cfg'));
const isEnvironment = (path: string): boolean => isVirtualEnvironment(path) || existsSync(join(path, 'conda-meta'));

/**
 * Returns the user's Python environments that `paths` name, as an environment, its program directory or a program.
 * One inside `root` is left out if `workspacePath` has its own at the same relative path.
 */
export function findPythonEnvironments(paths: readonly string[], root: string, workspacePath: string): string[] {
  const candidates = new Set(paths.flatMap((path) => [path, dirname(path), dirname(dirname(path))]));
  const isReplaced = (path: string): boolean =>
    isSubpath(root, path) && isEnvironment(join(workspacePath, relative(root, path)));
  return [...candidates].filter((path) => isEnvironment(path) && !isReplaced(path));
}

async function listSiteDirectories(environment: string): Promise<string[]> {
  const versions = await readdir(join(environment, 'lib')).catch(() => []);
  const directories = ['Lib/site-packages', ...versions.map((version) => `lib/${version}/site-packages`)];
  return directories.filter((directory) => existsSync(join(environment, directory)));
}

/** Scripts name their interpreter by its absolute path, so they are copied with `shadow` in its place. */
async function copyProgram(path: string, environment: string, shadow: string): Promise<void> {
  const destination = join(shadow, PROGRAM_DIRECTORY, basename(path));
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) return;
  const content = stats.size <= MAX_SCRIPT_BYTES ? await readFile(path) : null;
  if (content && !content.includes(0)) {
    await writeFile(destination, content.toString().replaceAll(environment, shadow), { mode: stats.mode });
  } else await (process.platform === 'win32' ? copyFile : symlink)(path, destination);
}

/** Creates a virtual environment at `shadow` that has the packages of `environment` and runs `startupCode`. */
async function createShadowEnvironment(environment: string, shadow: string, startupCode: string): Promise<void> {
  await mkdir(join(shadow, PROGRAM_DIRECTORY), { recursive: true });
  await copyFile(join(environment, 'pyvenv.cfg'), join(shadow, 'pyvenv.cfg'));
  const programs = await readdir(join(environment, PROGRAM_DIRECTORY)).catch(() => []);
  await Promise.all(
    programs.map((name) => copyProgram(join(environment, PROGRAM_DIRECTORY, name), environment, shadow)),
  );
  for (const directory of await listSiteDirectories(environment)) {
    await mkdir(join(shadow, directory), { recursive: true });
    await copyRedirectModule(join(shadow, directory));
    const line = `import site; site.addsitedir(${JSON.stringify(join(environment, directory))}); ${startupCode}\n`;
    await writeFile(join(shadow, directory, 'jefe.pth'), line);
  }
}

function copyRedirectModule(directory: string): Promise<void> {
  return copyFile(join(resourcesDirectory, 'python', 'jefe_redirect.py'), join(directory, 'jefe_redirect.py'));
}

export interface PythonRedirect {
  /** For `PYTHONPATH`. It covers interpreters that are in no virtual environment. */
  moduleDirectory: string;
  /** The replacement of each virtual environment. It also covers a subprocess that does not inherit `PYTHONPATH`. */
  shadows: Map<string, string>;
}

/** Writes, in `directory`, what makes Python import from `workspacePath` in place of `root`. */
export async function createPythonRedirect(
  directory: string,
  { root, workspacePath, environments }: { root: string; workspacePath: string; environments: readonly string[] },
): Promise<PythonRedirect> {
  const moduleDirectory = join(directory, 'modules');
  const args = [root, workspacePath, environments].map((value) => JSON.stringify(value)).join(', ');
  const startupCode = `import jefe_redirect; jefe_redirect.install_finder(${args})`;
  await rm(directory, { recursive: true, force: true });
  await mkdir(moduleDirectory, { recursive: true });
  await copyRedirectModule(moduleDirectory);
  await writeFile(
    join(moduleDirectory, 'sitecustomize.py'),
    `${startupCode}\njefe_redirect.run_next_sitecustomize(${JSON.stringify(moduleDirectory)})\n`,
  );
  const shadows = new Map(
    environments.filter(isVirtualEnvironment).map((path, index) => [path, join(directory, `env-${index}`)]),
  );
  for (const [environment, shadow] of shadows) await createShadowEnvironment(environment, shadow, startupCode);
  return { moduleDirectory, shadows };
}

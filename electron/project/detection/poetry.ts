import { createHash } from 'node:crypto';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { getFields } from '../files/package-json.ts';
import { parseToml, type Project } from './project.ts';

function getDefaultDirectories(platform: string): { config: string; cache: string } {
  const { APPDATA = '', LOCALAPPDATA = '', XDG_CONFIG_HOME, XDG_CACHE_HOME } = process.env;
  if (platform === 'win32') return { config: join(APPDATA, 'pypoetry'), cache: join(LOCALAPPDATA, 'pypoetry/Cache') };
  const [config, cache] =
    platform === 'darwin' ? ['Library/Application Support', 'Library/Caches'] : ['.config', '.cache'];
  return {
    config: join(XDG_CONFIG_HOME || join(homedir(), config), 'pypoetry'),
    cache: join(XDG_CACHE_HOME || join(homedir(), cache), 'pypoetry'),
  };
}

const readToml = (path: string): ReturnType<typeof parseToml> => readFile(path, 'utf8').then(parseToml, () => ({}));

/** Returns Poetry's `virtualenvs.path`: from the environment, else `poetry.toml`, else the user's `config.toml`. */
async function getVirtualenvsPath({ root, read }: Project, platform: string): Promise<string> {
  const defaults = getDefaultDirectories(platform);
  const { POETRY_CONFIG_DIR, POETRY_CACHE_DIR, POETRY_VIRTUALENVS_PATH } = process.env;
  const local = await parseToml(await read('poetry.toml'));
  const global = await readToml(join(POETRY_CONFIG_DIR || defaults.config, 'config.toml'));
  const cache = POETRY_CACHE_DIR || local['cache-dir'] || global['cache-dir'] || defaults.cache;
  const configured = POETRY_VIRTUALENVS_PATH || getFields(local.virtualenvs).path || getFields(global.virtualenvs).path;
  const path = String(configured || '{cache-dir}/virtualenvs').replace('{cache-dir}', () => String(cache));
  return resolve(root, path.replace(/^~(?=[\\/])/, homedir));
}

/**
 * Returns the virtual environment that Poetry created for `project` outside it, without running Poetry: the one that
 * `poetry env use` selected, or else that of the newest Python.
 */
export async function findPoetryEnvironment(project: Project, platform: string): Promise<string | undefined> {
  if (!project.names.includes('poetry.lock') && !/poetry/.test(await project.read('pyproject.toml'))) return undefined;
  const [directory, root] = await Promise.all([getVirtualenvsPath(project, platform), realpath(project.root)]);
  // Poetry names an environment NAME-HASH-pyMINOR, where HASH comes from the project's path.
  const hashedPath = platform === 'win32' ? root.toLowerCase() : root;
  const hash = createHash('sha256').update(hashedPath).digest('base64url').slice(0, 8);
  const names = (await readdir(directory).catch((): string[] => []))
    .filter((name) => name.includes(`-${hash}-py`))
    .sort((first, second) => second.localeCompare(first, 'en', { numeric: true }));
  const selected = Object.entries(await readToml(join(directory, 'envs.toml')))
    .map(([baseName, entry]) => `${baseName}-py${String(getFields(entry).minor)}`)
    .find((name) => names.includes(name));
  const name = selected ?? names[0];
  return name && join(directory, name);
}

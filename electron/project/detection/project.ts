import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import ignore from 'ignore';
import { quote } from 'shell-quote';
import type { Commands } from '#shared/contracts/settings.ts';
import { parseFields, type Fields } from '../files/package-json.ts';

export type Detected = Partial<Pick<Commands, 'setup' | 'build' | 'test' | 'testQuick'>>;

/** One directory of a checkout, as detection sees it. */
export interface Project {
  checkoutRoot: string;
  /** Relative to `checkoutRoot`, with forward slashes; "." for the root. */
  directory: string;
  /** The absolute path of `directory`. */
  root: string;
  /** Without ignored entries, which a workspace would lack. */
  names: string[];
  /** Empty when there is no such file. */
  read(path: string): Promise<string>;
}

/** A language with its build tool. */
export interface Ecosystem {
  /** Names of the files that mark a directory as a project. */
  manifests: string[];
  detect(project: Project, platform: string): Detected | Promise<Detected>;
  /**
   * Whether the project in `subdirectory` belongs to `parent`, and so gets no commands of its own.
   * `trackedNames` are its manifests and lockfiles.
   */
  covers(parent: Project, subdirectory: string, trackedNames: readonly string[]): boolean | Promise<boolean>;
}

const readOrEmpty = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');

export async function openProject(checkoutRoot: string, directory: string = '.'): Promise<Project> {
  const root = join(checkoutRoot, directory);
  const entries = await readdir(root).catch((): string[] => []);
  const cache = new Map<string, Promise<string>>();
  const read = async (path: string): Promise<string> => {
    if (!entries.includes(path.split('/')[0] ?? '')) return '';
    const content = cache.get(path) ?? readOrEmpty(join(root, path));
    cache.set(path, content);
    return content;
  };
  const createFilter = (rules: string): ignore.Ignore => ignore({ allowRelativePaths: true }).add(rules);
  const ownFilter = createFilter(await read('.gitignore'));
  const rootFilter = createFilter(directory === '.' ? '' : await readOrEmpty(join(checkoutRoot, '.gitignore')));
  const names = entries.filter((name) => !ownFilter.ignores(name) && !rootFilter.ignores(posix.join(directory, name)));
  return { checkoutRoot, directory, root, names, read };
}

/** Returns no fields for `text` that is empty or invalid. */
export async function parseToml(text: string): Promise<Fields> {
  return text === '' ? {} : parseFields((await import('smol-toml')).parse, text);
}

/** Quotes `argument` for the shell that runs commands on `platform`. */
export function quoteArgument(argument: string, platform: string): string {
  if (/^[\w./-]+$/.test(argument)) return argument;
  return platform === 'win32' ? `"${argument}"` : quote([argument]);
}

import { posix } from 'node:path';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';

const MAX_DEPTH = 4;

/** Directories whose projects are not the repository's own product. */
const EXCLUDED_DIRECTORY = new RegExp(
  `^(${[
    String.raw`[._].*`,
    'tests?|specs?|e2e|(.*[-_])?(fixtures?|test[-_]?data)|integration[-_]tests?|bench(es|marks?)?|fuzz',
    '(.*[-_])?(examples?|samples?|templates?)|demos?|playgrounds?|sandbox|starters?|tutorials?|(example|template)[-_].*',
    'docs?|documentation|website',
    'vendor(ed)?|(third|3rd)[-_]?party|extern(al)?|deps|node_modules|bower_components|site-packages|venv|dist',
    String.raw`.*\{\{.*`,
  ].join('|')})$`,
  'i',
);

export function isExcludedDirectory(directory: string): boolean {
  return directory.split('/').some((segment) => EXCLUDED_DIRECTORY.test(segment));
}

/** The tracked files that detection looks for, by their directory. */
export type TrackedFiles = Map<string, string[]>;

/**
 * Lists the tracked files below `root` whose names end with one of `suffixes`. It reads only git's index, so its time
 * does not depend on ignored files.
 */
export async function listTrackedFiles(root: string, suffixes: readonly string[]): Promise<TrackedFiles> {
  const pathspecs = suffixes.map((suffix) => `*${suffix}`);
  const output = await readGitOutput(root, ['--no-literal-pathspecs', 'ls-files', '-z', '--', ...pathspecs], {
    expect: [128],
  });
  const files: TrackedFiles = new Map();
  for (const path of splitFields(output)) {
    const directory = posix.dirname(path);
    const names = files.get(directory) ?? [];
    names.push(posix.basename(path));
    files.set(directory, names);
  }
  return files;
}

/** Returns the subdirectories that contain one of `manifests` and may be projects, the shallowest first. */
export function listProjectDirectories(files: TrackedFiles, manifests: readonly string[]): string[] {
  const getDepth = (directory: string): number => directory.split('/').length;
  return [...files]
    .filter(([, names]) => names.some((name) => manifests.includes(name)))
    .map(([directory]) => directory)
    .filter((directory) => directory !== '.' && getDepth(directory) <= MAX_DEPTH && !isExcludedDirectory(directory))
    .sort((first, second) => getDepth(first) - getDepth(second));
}

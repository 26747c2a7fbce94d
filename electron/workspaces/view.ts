import { rm } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput, splitFields, type GitOptions } from '#electron/platform/git/run.ts';
import { RUN_TAGS_VARIABLE, buildChildRunTags, createRunTag } from '#electron/platform/process/run-tags.ts';

/**
 * How Jefe's own git sees the files of a workspace or of a submodule in it: through the user's git directory and a
 * private index. Nothing in the workspace's `.git` can hide an edit from this view or make it run a command.
 * No command that writes HEAD or a ref may run in it.
 */
export interface WorkTreeView {
  repository: Repository;
  path: string;
  gitDir: string;
  indexFile: string;
  /** Objects that `gitDir` may lack. */
  extraObjectDirectory?: string;
}

/** The settings under which an index lists the whole tree and is checked against every file. */
export const COMPLETE_INDEX_CONFIG = {
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'core.ignoreStat': 'false',
  'core.fsmonitor': 'false',
  'index.sparse': 'false',
  // A workspace's path may be longer than the checkout's, which matters on Windows.
  'core.longpaths': 'true',
};

const VIEW_ARGUMENTS = Object.entries({
  ...COMPLETE_INDEX_CONFIG,
  'core.trustctime': 'true',
  'core.checkStat': 'default',
  'core.safecrlf': 'false',
  'submodule.recurse': 'false',
}).flatMap(([key, value]) => ['-c', `${key}=${value}`]);

export function runViewGit(view: WorkTreeView, args: readonly string[], options?: GitOptions): Promise<string> {
  const { repository, path, gitDir, indexFile, extraObjectDirectory } = view;
  return readGitOutput({ path, gitDir }, [...VIEW_ARGUMENTS, ...args], {
    ...options,
    lowPriority: true,
    env: {
      GIT_INDEX_FILE: indexFile,
      ...(extraObjectDirectory && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(extraObjectDirectory) }),
      // A git that outlives a crash is terminated like an agent, or it would write into a workspace that is reused.
      [RUN_TAGS_VARIABLE]: buildChildRunTags(createRunTag(repository.gitDir)),
      ...options?.env,
    },
  });
}

/** Runs `git ls-files` with `args`. */
export async function listFiles(view: WorkTreeView, ...args: string[]): Promise<string[]> {
  return splitFields(await runViewGit(view, ['ls-files', '-z', ...args]));
}

export const joinFields = (fields: readonly string[]): string => fields.map((field) => `${field}\0`).join('');

/** Returns those of `paths` that an ignore rule matches, tracked or not. */
export async function selectIgnoredPaths(view: WorkTreeView, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const args = ['--no-literal-pathspecs', 'check-ignore', '--no-index', '-z', '--stdin'];
  return splitFields(await runViewGit(view, args, { input: joinFields(paths), expect: [1, 128] }));
}

/** Writes the index of `view` from the entries of `source`, without flags or stat data, so that git reads every file. */
export async function rebuildIndex(view: WorkTreeView, source: WorkTreeView): Promise<void> {
  const input = joinFields(await listFiles(source, '--stage'));
  await Promise.all([rm(view.indexFile, { force: true }), rm(`${view.indexFile}.lock`, { force: true })]);
  await runViewGit(view, ['read-tree', '--empty']);
  await runViewGit(view, ['update-index', '-z', '--index-info'], { input });
}

/** Runs a command that reads only objects, for which `view.path` need not exist. */
export function runObjectGit(view: WorkTreeView, args: readonly string[], options?: GitOptions): Promise<string> {
  return runViewGit({ ...view, path: view.repository.root }, args, options);
}

export async function hasObject(view: WorkTreeView, objectId: string): Promise<boolean> {
  return (await runObjectGit(view, ['cat-file', '-t', objectId], { expect: [128] })) !== '';
}

export interface Gitlink {
  path: string;
  commit: string;
}

export const GITLINK_MODE = '160000';

interface Subtrees {
  directories: string[];
  gitlinks: Gitlink[];
}

// Most workspaces of a plan start from the same commit.
const cachedSubtrees = new LRUCache<string, Subtrees>({ max: 8 });

/** Lists the directories and submodules of the object id `treeish`, at every depth. */
export async function listSubtrees(view: WorkTreeView, treeish: string): Promise<Subtrees> {
  const cached = cachedSubtrees.get(treeish);
  if (cached) return cached;
  const directories: string[] = [];
  const gitlinks: Gitlink[] = [];
  for (const entry of splitFields(await runObjectGit(view, ['ls-tree', '-r', '-d', '-z', treeish]))) {
    const [, type, commit = '', path = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(entry) ?? [];
    if (type === 'commit') gitlinks.push({ path, commit });
    else directories.push(path);
  }
  cachedSubtrees.set(treeish, { directories, gitlinks });
  return { directories, gitlinks };
}

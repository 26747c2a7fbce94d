import { readdir, readFile, rm } from 'node:fs/promises';
import { relative } from 'node:path';
import { UserError } from '#shared/util/errors.ts';
import type { Change, ChangedFile } from '#shared/domain/change.ts';
import { formatList } from '#shared/util/text.ts';
import { findTip } from '#electron/platform/git/refs.ts';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';
import { findGitDirectory, getInitialRefsFile } from './git-directory.ts';
import { listSubmodules, type Submodule } from './submodules.ts';
import { GITLINK_MODE, listSubtrees, listFiles, runViewGit, type WorkTreeView } from './view.ts';
import type { Workspace } from './workspace.ts';

const formatPaths = (paths: readonly string[]): string =>
  formatList(paths.length > 5 ? [...paths.slice(0, 4), `${paths.length - 4} more`] : paths);

export interface LocalRef {
  /** A branch, or a stash entry such as `stash@{0}`. */
  name: string;
  /** The paths that its own commits change. */
  paths: string[];
}

/**
 * Lists the branches and stash entries of the repository in `view.path` with commits that it was not created with and
 * that neither `excludedRevisions` nor a remote-tracking branch contains.
 */
export async function listLocalRefs(view: WorkTreeView, excludedRevisions: readonly string[]): Promise<LocalRef[]> {
  const gitDir = findGitDirectory(view.path);
  if (!gitDir) return [];
  const readLines = async (args: string[]): Promise<string[]> =>
    (await readGitOutput({ path: view.path, gitDir }, args, { expect: [128] })).split('\n').filter(Boolean);
  const initialRefs = await readFile(getInitialRefsFile(view), 'utf8').catch(() => '');
  const excluded = new Set([...(initialRefs.match(/^\w+/gm) ?? []), ...excludedRevisions]);
  const lines = await readLines([
    'for-each-ref',
    '--format=%(objectname) %(HEAD)%(refname)',
    'refs/heads',
    'refs/stash',
  ]);
  const tips = lines.flatMap((line) => /^(\w+) [ *]refs\/heads\/(.+)/.exec(line)?.slice(1).join(' ') ?? []);
  if (lines.some((line) => line.endsWith(' refs/stash')))
    tips.push(
      ...(await readLines(['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gd', 'refs/stash', '--'])),
    );

  const refs: LocalRef[] = [];
  for (const [commit = '', name = ''] of tips.map((tip) => tip.split(' '))) {
    if (excluded.has(commit)) continue;
    const input = [commit, ...[...excluded].map((revision) => `^${revision}`), ''].join('\n');
    const args = ['rev-list', '--ignore-missing', '--stdin', '--not', '--remotes'];
    const commits = await readGitOutput({ path: view.path, gitDir }, args, { input });
    if (!commits) continue;
    // A stash entry is a merge: its first parent is HEAD, and its untracked files are a root commit.
    const diffArguments = ['--diff-merges=first-parent', '--root', '--no-commit-id', '--name-only', '-r', '-z'];
    const output = await readGitOutput({ path: view.path, gitDir }, ['diff-tree', '--stdin', ...diffArguments], {
      input: `${commits}\n`,
    });
    refs.push({ name, paths: [...new Set(splitFields(output))] });
  }
  return refs;
}

/** Throws if a branch or stash entry that HEAD lacks changes a file outside `changedPaths`, which a reset would lose. */
export async function assertNoUnmergedRefs(
  view: WorkTreeView,
  base: string,
  changedPaths: readonly string[],
): Promise<void> {
  const changed = new Set(changedPaths);
  for (const { name, paths } of await listLocalRefs(view, [base, 'HEAD'])) {
    const missingPaths = paths.filter((path) => !changed.has(path));
    if (missingPaths.length === 0) continue;
    const remedy = name.startsWith('stash@')
      ? 'Run "git stash pop" or "git stash drop" in the workspace.'
      : 'Merge or delete that branch in the workspace.';
    throw new UserError(
      `The edits to ${formatPaths(missingPaths)} are only in "${name}", not in the change. ${remedy}`,
      { code: 'unmerged_ref' },
    );
  }
}

/** Returns what `submodule` contains that its superproject's commit cannot, or null. */
async function findUnsavedWork(workspace: Workspace, submodule: Submodule, baseCommit: string): Promise<string | null> {
  const { view, ownGitDir } = submodule;
  const location = ownGitDir && { path: view.path, gitDir: ownGitDir };
  const head = location && (await findTip(location, 'HEAD'))?.commit;
  let paths: string[];
  if (head) {
    const exclusions = ['--not', '--remotes', baseCommit];
    if (await readGitOutput(location, ['rev-list', '-1', '--ignore-missing', head, ...exclusions]))
      return `the commit ${head.slice(0, 10)}, which no remote has`;
    const [ref] = await listLocalRefs(view, [baseCommit, head]);
    if (ref) return `commits in "${ref.name}" that no remote has`;
    await rm(`${view.indexFile}.lock`, { force: true });
    await runViewGit(view, ['read-tree', '--reset', head]);
    paths = await listFiles(view, '--modified', '--others', '--exclude-standard');
  } else {
    paths = (await readdir(view.path).catch(() => [])).filter((name) => name !== '.git');
  }
  const prefix = `${relative(workspace.path, view.path).replaceAll('\\', '/')}/`;
  const providedPaths = [...workspace.copies, ...(workspace.setup?.generatedPaths ?? [])];
  const editedPaths = paths.filter((path) => !isCoveredBy(providedPaths, prefix + path));
  if (editedPaths.length > 0) return `edits to ${formatPaths(editedPaths)}`;
  for (const nested of head ? await listSubmodules(view, submodule.checkoutPath, head) : []) {
    const work = await findUnsavedWork(workspace, nested, nested.commit);
    if (work) return `${work} (in ${nested.path})`;
  }
  return null;
}

/** Whether `path` is one of `entries`, or is under one that ends in "/". */
export function isCoveredBy(entries: readonly string[], path: string): boolean {
  return entries.some((entry) => (entry.endsWith('/') ? path.startsWith(entry) : path === entry));
}

/** Throws if a submodule has edits or unpushed commits: `change` records only a commit id for it. */
export async function assertSubmodulesSaved(
  workspace: Workspace,
  view: WorkTreeView,
  change: Change,
  files: readonly ChangedFile[],
): Promise<void> {
  // The base's gitlinks are usually cached, and they are the head's too unless one changed.
  const hasChangedGitlink = files.some(({ oldMode, newMode }) => [oldMode, newMode].includes(GITLINK_MODE));
  const { gitlinks } = await listSubtrees(view, hasChangedGitlink ? change.head : change.base);
  for (const submodule of await listSubmodules(view, view.repository.root, change.head, gitlinks)) {
    const baseCommit = files.find(({ path }) => path === submodule.path)?.oldBlob ?? submodule.commit;
    const work = await findUnsavedWork(workspace, submodule, baseCommit);
    if (!work) continue;
    throw new UserError(
      `The submodule "${submodule.path}" has ${work}. A change records only a submodule's commit id: commit and push that work in the submodule, or revert it.`,
      { code: 'unsaved_submodule' },
    );
  }
}

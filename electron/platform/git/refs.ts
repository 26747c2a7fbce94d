import { UserError } from '#shared/util/errors.ts';
import { readGitOutput, runGit, type GitLocation } from './run.ts';

export interface Tip {
  commit: string;
  tree: string;
}

/** Null when the revision names no commit. */
export async function findTip(location: GitLocation, revision: string): Promise<Tip | null> {
  const found = await readGitOutput(
    location,
    ['rev-list', '-1', '--format=%H %T', '--no-commit-header', revision, '--'],
    {
      expect: [128],
    },
  );
  const [commit, tree] = found.split(' ');
  return commit && tree ? { commit, tree } : null;
}

export async function getBranchTip(location: GitLocation, branch: string): Promise<Tip> {
  const tip = await findTip(location, `refs/heads/${branch}`);
  if (tip) return tip;
  throw new UserError(`The branch ${branch} has no commit. Create a first commit on it, or name another "target".`, {
    code: 'branch_has_no_commit',
  });
}

export function getTreeId(location: GitLocation, revision: string): Promise<string> {
  return readGitOutput(location, ['rev-parse', '--verify', `${revision}^{tree}`]);
}

/** Null on a detached HEAD. */
export async function findCurrentBranch(location: GitLocation): Promise<string | null> {
  const ref = await readGitOutput(location, ['symbolic-ref', '-q', 'HEAD'], { expect: [1] });
  return ref.replace(/^refs\/heads\//, '') || null;
}

export async function isBranchName(location: GitLocation, name: string): Promise<boolean> {
  return (await runGit(location, ['check-ref-format', `refs/heads/${name}`], { expect: [1] })).code === 0;
}

/** False too when either commit is gone. */
export async function isAncestor(location: GitLocation, ancestor: string, descendant: string): Promise<boolean> {
  return (
    (await runGit(location, ['merge-base', '--is-ancestor', ancestor, descendant], { expect: [1, 128] })).code === 0
  );
}

export async function listRefs(location: GitLocation, prefix: string): Promise<string[]> {
  return (await readGitOutput(location, ['for-each-ref', '--format=%(refname)', prefix])).split('\n').filter(Boolean);
}

export async function deleteRefs(location: GitLocation, refs: readonly string[]): Promise<void> {
  if (refs.length > 0)
    await readGitOutput(location, ['update-ref', '--stdin'], { input: refs.map((ref) => `delete ${ref}\n`).join('') });
}

/** Creates branch `name` at `commit`, unless it exists. */
export async function createBranch(location: GitLocation, name: string, commit: string): Promise<void> {
  if (!(await findTip(location, `refs/heads/${name}`)))
    await readGitOutput(location, ['update-ref', `refs/heads/${name}`, commit, '']);
}

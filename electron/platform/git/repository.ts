import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UserError } from '#shared/util/errors.ts';
import { getBareRepositoryAdvice } from './bare-layout.ts';
import { getGitVersion, isVersionAtLeast, runGit } from './run.ts';

export interface Repository {
  /** The checkout that the user opened. */
  root: string;
  /** The git directory that all its worktrees share. */
  gitDir: string;
  /** Jefe's directory inside that. */
  storeDir: string;
}

export async function findRepository(path: string): Promise<Repository> {
  const { code, stdout, stderr } = await runGit(path, ['rev-parse', '--show-toplevel', '--git-common-dir'], {
    expect: [128],
  });
  const [root, commonDir] = stdout.toString().split('\n');
  if (code === 0 && root && commonDir) {
    const gitDir = await realpath(resolve(await realpath(path), commonDir));
    return { root: await realpath(root), gitDir, storeDir: join(gitDir, 'jefe') };
  }
  if (stderr.includes('cannot change to'))
    throw new UserError(`${path} is not a directory. Check the path.`, { code: 'not_a_directory' });
  if (!/not a git repository|must be run in a work tree/.test(stderr)) throw new UserError(stderr.trim());
  const advice = await getBareRepositoryAdvice(path);
  if (advice) throw new UserError(`${resolve(path)} is not a git checkout. ${advice}`, { code: 'not_a_checkout' });
  throw new UserError(`${resolve(path)} is not a git checkout. Choose another directory, or run "git init" there.`, {
    code: 'not_a_checkout',
  });
}

/** Throws unless git is 2.38 or later, which `merge-tree --write-tree` requires. Returns the version. */
export async function assertGitVersion(): Promise<string> {
  const version = await getGitVersion();
  if (isVersionAtLeast(version, 2, 38)) return version;
  throw new UserError(`git ${version} is too old for Jefe: install git 2.38 or later.`, { code: 'git_too_old' });
}

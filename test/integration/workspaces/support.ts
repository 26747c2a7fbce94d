import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePlan, makePlanTask } from '#test/support/harness.ts';
import { commitFiles, runGit, makeRepository, type Files } from '#test/support/repository.ts';

export const firstPlan = makePlan([makePlanTask('a')]);
export const secondPlan = makePlan([makePlanTask('b', { scope: 'Quite other work' })], { planId: 'other' });

export const SANDBOX_MODES = [{ sandbox: { enabled: true } }, { sandbox: { enabled: false } }];

export const INIT_SUBMODULES = 'git -c protocol.file.allow=always submodule -q update --init --recursive';

export const isInstalled = (program: string) => spawnSync(program, ['--version']).status === 0;

export const listTrackedPaths = (root: string) => runGit(root, 'ls-tree', '-r', '--name-only', 'main').split('\n');

/** A repository with the initialized submodule `module`, and that submodule's remote. */
export function makeSuperproject(files?: Files) {
  const remote = makeRepository({ 'lib.txt': 'original\n', '.gitignore': 'built/\n' });
  const repo = makeRepository(files);
  runGit(repo, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', remote, 'module');
  commitFiles(repo, {});
  return { repo, remote };
}

/** The git state that no workspace may change: all but `main` and Jefe's refs. */
export function readGitState(root: string) {
  const hooksDirectory = join(root, '.git', 'hooks');
  const hookNames = existsSync(hooksDirectory) ? readdirSync(hooksDirectory) : [];
  return {
    refs: runGit(root, 'for-each-ref')
      .split('\n')
      .filter((line) => !/\trefs\/(jefe\/|heads\/main$)/.test(line)),
    stash: runGit(root, 'stash', 'list'),
    config: runGit(root, 'config', '--list'),
    hooks: hookNames.map((name) => [name, readFileSync(join(hooksDirectory, name), 'utf8')]),
    worktreeCount: runGit(root, 'worktree', 'list').split('\n').length,
  };
}

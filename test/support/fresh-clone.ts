import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Merge } from './merges.ts';
import { runGit } from './repository.ts';

const COMMAND_TIMEOUT_MS = 40_000;

interface Step {
  gate: string;
  command: string;
}

/** The plan's `setup`, `build` and `test`, without waived gates and commands that cannot fail. */
function listSteps({ plan: { commands, waivers } }: Merge): Step[] {
  return Object.entries({ setup: commands.setup, build: commands.build, tests: commands.test })
    .map(([gate, command]) => ({ gate, command }))
    .filter(({ gate, command }) => !['', 'true'].includes(command) && !waivers.some((waiver) => waiver.gate === gate));
}

/** Gives `clone` the content filters of `root`, as `git lfs install` or `git-crypt unlock` would. */
function copyFilters(root: string, clone: string) {
  const entries = runGit(root, 'config', '--local', '--list', '-z').split('\0');
  for (const entry of entries.filter((each) => each.startsWith('filter.')))
    runGit(clone, 'config', ...entry.split(/\n(.*)/s, 2));
  const keys = join('.git', 'git-crypt');
  if (existsSync(join(root, keys))) cpSync(join(root, keys), join(clone, keys), { recursive: true });
}

function copyIncludedFiles(root: string, clone: string) {
  if (!existsSync(join(root, '.worktreeinclude'))) return;
  const paths = runGit(root, 'ls-files', '-z', '--others', '--ignored', '--exclude-from=.worktreeinclude').split('\0');
  for (const path of paths.slice(0, -1))
    cpSync(join(root, path), join(clone, path), { recursive: true, dereference: true });
}

/** Runs the steps of `merge` in a new clone of `root` at `commit`, and returns the first one that fails. */
async function findFailingStep(root: string, merge: Merge, commit: string, environment: NodeJS.ProcessEnv) {
  // Beside the checkout, so that `../sibling` resolves.
  const clone = mkdtempSync(join(dirname(root), 'fresh-clone-'));
  const options = { cwd: clone, env: environment, extendEnv: false, stdin: 'ignore' } as const;
  try {
    await execa('git', ['clone', '-q', '--no-checkout', root, '.'], options);
    copyFilters(root, clone);
    await execa('git', ['checkout', '-q', '--detach', commit], options);
    copyIncludedFiles(root, clone);
    const changedFiles = join(clone, '.git', 'changed-files');
    writeFileSync(changedFiles, `${runGit(clone, 'diff', '--name-only', merge.from, commit)}\n`);
    const env = { ...environment, CI: 'true', JEFE_BASE: merge.from, JEFE_CHANGED_FILES: changedFiles, JEFE_PORT: '0' };
    const run = execa({ ...options, env, shell: true, all: true, reject: false, timeout: COMMAND_TIMEOUT_MS });
    for (const step of listSteps(merge)) {
      const { failed, all } = await run(step.command);
      if (failed) return { ...step, commit, output: all };
    }
    return undefined;
  } finally {
    rmSync(clone, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The merges whose tree fails in a fresh clone, where git and a shell alone run the commands, with `environment`. */
export async function findFreshCloneFailures(root: string, merges: Merge[], environment: NodeJS.ProcessEnv) {
  const distinctMerges = new Map(merges.map((merge) => [JSON.stringify([merge.to, listSteps(merge)]), merge]));
  const failures = [];
  for (const merge of distinctMerges.values()) {
    if (listSteps(merge).length === 0) continue;
    const failure = await findFailingStep(root, merge, merge.to, environment);
    // With a JUnit report, Jefe merges onto a target whose tests already fail, provided that no further test fails.
    const isInherited =
      failure?.gate === 'tests' &&
      merge.plan.commands.junit !== '' &&
      (await findFailingStep(root, merge, merge.from, environment))?.gate === 'tests';
    if (failure && !isInherited) failures.push(failure);
  }
  return failures;
}

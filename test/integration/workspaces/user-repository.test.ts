import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { getGitVersion, isVersionAtLeast } from '#electron/platform/git/run.ts';
import { makePlan, startJefe, getStatuses, makePlanTask, type JefeOptions } from '#test/support/harness.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { firstPlan, listTrackedPaths, readGitState, SANDBOX_MODES, secondPlan } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

function writeHook(path: string, body: string) {
  writeFiles('/', { [path]: `#!/bin/sh\n${body}\n` });
  chmodSync(path, 0o755);
}

/** A repository with a stash entry, a branch, a tag, a hook, a remote and an unreferenced blob. */
function makeUserRepository() {
  const repo = makeRepository({ notes: 'old' });
  const remote = makeTempDirectory();
  runGit(remote, 'init', '-q', '--bare');
  runGit(repo, 'remote', 'add', 'origin', remote);
  runGit(repo, 'branch', 'feature');
  runGit(repo, 'tag', '-am', 'Release', 'v1');
  writeFiles(repo, { notes: 'unreferenced' });
  const blob = runGit(repo, 'hash-object', '-w', 'notes');
  writeFiles(repo, { notes: 'private' });
  runGit(repo, 'stash', '-q');
  writeHook(join(repo, '.git', 'hooks', 'pre-commit'), 'test ! -e forbidden');
  return { repo, remote, blob };
}

describe.each(SANDBOX_MODES)('with sandbox.enabled $sandbox.enabled', (mode) => {
  const start = (options: JefeOptions) => startJefe({ ...options, settings: { ...mode, ...options.settings } });

  const COMMANDS = {
    'pops the stash': 'git stash; git stash pop',
    'sets config': 'git config user.name Bot; git config core.hooksPath .husky/_',
    'empties a hook': ': > "$(git rev-parse --git-path hooks)/pre-commit"',
    'changes refs': 'git branch -D feature; git tag -d v1; git branch mine; git tag v2',
    'prunes objects': 'git reflog expire --expire=now --all; git gc -q --prune=now',
    pushes: 'git push origin HEAD:refs/heads/pushed; git push "$(git config remote.origin.url)" HEAD:refs/heads/pushed',
  };

  test.each(Object.entries(COMMANDS))(
    "an agent, setup or test that %s leaves the user's repository",
    async (_name, run) => {
      const { repo, remote, blob } = makeUserRepository();
      const before = readGitState(repo);
      const command = `${run}; true`;
      const jefe = await start({
        repo,
        settings: { setup: command, test: command },
        script: { a: { write: { work: 'x' }, run } },
      });
      const { a } = await jefe.run(firstPlan, { approve: true });
      expect(a.status, a.reason).toBe('merged');
      expect(readGitState(repo)).toEqual(before);
      expect(runGit(repo, 'log', '-1', '--format=%an', '--name-only')).toBe('Test\n\nwork');
      expect([runGit(repo, 'cat-file', 'blob', blob), runGit(remote, 'for-each-ref')]).toEqual(['unreferenced', '']);
    },
  );

  test("an agent's global config is not the user's", async () => {
    const run = 'git config user.name > name; git config --global user.name Bot';
    const jefe = await start({ script: { a: { run } } });
    await jefe.run(firstPlan, { approve: true });
    expect([runGit(jefe.root, 'show', 'main:name'), runGit(jefe.root, 'config', 'user.name')]).toEqual([
      'Test',
      'Test',
    ]);
  });

  test("an agent cannot turn off the user's hook for the merge", async () => {
    const { repo } = makeUserRepository();
    const a = { write: { forbidden: 'x' }, run: 'git config core.hooksPath /dev/null' };
    const jefe = await start({ repo, script: { a } });
    expect((await jefe.run(firstPlan, { approve: true })).a.status).toBe('blocked');
    expect((await jefe.run(secondPlan, { approve: true })).b.status).toBe('merged');
    expect(listTrackedPaths(repo)).toEqual(['b.txt', 'notes']);
  });

  test("an agent's commit on the target's branch goes through the gates", async () => {
    const repo = makeRepository();
    runGit(repo, 'checkout', '-qb', 'mine');
    const commit = (file: string) => ({ run: `git checkout -q main; echo > ${file}; git add -A; git commit -qm Add` });
    const script = { a: commit('broken'), b: commit('fine') };
    const jefe = await start({ repo, settings: { test: 'test ! -e broken' }, script });
    expect((await jefe.run({ ...firstPlan, target: 'main' }, { approve: true })).a.status).toBe('blocked');
    expect((await jefe.run({ ...secondPlan, target: 'main' }, { approve: true })).b.status).toBe('merged');
    expect(listTrackedPaths(repo)).toEqual(['README.md', 'fine']);
  });

  test('two agents each pop their own stash entry', async () => {
    const signals = makeTempDirectory();
    const stash = (id: string, other: string) => ({
      write: { [id]: id },
      run: `git stash -qu; touch ${signals}/${id}; until test -e ${signals}/${other}; do sleep 0.02; done; git stash list > ${id}.list; git stash pop -q`,
    });
    const jefe = await start({ script: { a: stash('a', 'b'), b: stash('b', 'a') } });
    const tasks = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]), { approve: true });
    expect(getStatuses(tasks)).toEqual({ a: 'merged', b: 'merged' });
    expect(tasks.a.attempts[0].candidate?.paths).toEqual(['a', 'a.list']);
    expect(runGit(jefe.root, 'show', 'main:a.list')).not.toContain('stash@{1}');
  });

  test("a secret on an agent's branch and stash reaches no ref of the user's", async () => {
    const secret = `ghp_${'Zq8Lm3Xv7Rt1'.repeat(2)}Bn5Kc9Wd2Hy6`;
    const run = 'git add -A; git stash -q; git stash apply -q; git checkout -qb leak; git add -A; git commit -qm Work';
    const jefe = await start({ script: { a: { write: { 'key.txt': secret }, run } } });
    expect((await jefe.run(firstPlan, { approve: true })).a.status).toBe('blocked');
    expect(runGit(jefe.root, 'log', '--all', '--reflog', '--patch')).not.toContain(secret);
  });
});

describe('hooks', () => {
  const run = 'echo x > work; git add -A; git commit -qm Work';

  async function expectNoHookRun(repo: string, log: string) {
    const jefe = await startJefe({ repo, script: { a: { run } } });
    expect((await jefe.run(firstPlan, { approve: true })).a.status).toBe('merged');
    expect(existsSync(log) && readFileSync(log, 'utf8')).toBe(false);
    runGit(repo, 'commit', '-q', '--allow-empty', '-m', 'Mine');
    expect(existsSync(log)).toBe(true);
  }

  function stubGlobalConfig(directory: string) {
    writeFiles(directory, { gitconfig: readFileSync(process.env.GIT_CONFIG_GLOBAL!) });
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(directory, 'gitconfig'));
  }

  const EVENTS = ['post-commit', 'post-checkout', 'post-merge', 'post-index-change', 'reference-transaction'];

  test.each(['--local', '--global'])(
    "in a %s core.hooksPath run neither in a workspace nor in Jefe's git",
    async (scope) => {
      const [repo, directory] = [makeRepository(), makeTempDirectory()];
      stubGlobalConfig(directory);
      for (const event of EVENTS) writeHook(join(directory, event), `echo ${event} >> ${directory}/log`);
      runGit(repo, 'config', scope, 'core.hooksPath', directory);
      await expectNoHookRun(repo, join(directory, 'log'));
    },
  );

  test.for(['--local', '--global'])(
    "in %s config run neither in a workspace nor in Jefe's git",
    async (scope, { skip }) => {
      skip(!isVersionAtLeast(await getGitVersion(), 2, 54), 'Hooks in config need git 2.54.');
      const [repo, directory] = [makeRepository(), makeTempDirectory()];
      stubGlobalConfig(directory);
      runGit(repo, 'config', scope, 'hook.a=b.command', `echo "$PWD" >> ${directory}/log; true`);
      for (const event of EVENTS) runGit(repo, 'config', scope, '--add', 'hook.a=b.event', event);
      await expectNoHookRun(repo, join(directory, 'log'));
    },
  );
});

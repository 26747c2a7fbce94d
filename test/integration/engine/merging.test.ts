import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makePlan, startJefe, getStatuses, makePlanTask } from '#test/support/harness.ts';
import { commitFiles, runGit, makeTempDirectory, writeFiles, type Files } from '#test/support/repository.ts';

const singleTaskPlan = makePlan([makePlanTask('a')]);

describe("the user's checkout", () => {
  test('preserves unrelated edits, staged and unstaged, byte for byte', async () => {
    const jefe = await startJefe({ files: { staged: '1\n', both: '1\n', edited: '1\n' } });
    runGit(jefe.root, 'config', 'merge.autoStash', 'true');
    runGit(jefe.root, 'config', 'branch.main.mergeOptions', '--squash');
    writeFiles(jefe.root, { staged: '2\r\n', both: '2\n' });
    runGit(jefe.root, 'add', 'staged', 'both');
    writeFiles(jefe.root, { both: '3\n', edited: '2', untracked: 'new' });
    const readEdits = () =>
      ['status --porcelain', 'diff', 'diff --cached', 'stash list'].map((line) =>
        runGit(jefe.root, ...line.split(' ')),
      );
    const before = readEdits();
    expect((await jefe.run(singleTaskPlan, { approve: true })).a.status).toBe('merged');
    expect(readEdits()).toEqual(before);
    expect(readFileSync(join(jefe.root, 'a.txt'), 'utf8')).toBe('a\n');
    expect((await jefe.getPlan()).notices).toEqual([
      { code: 'uncommitted_edits', message: expect.stringContaining('both, edited, staged and untracked') },
    ]);
  });

  const conflictingFiles: [string, Files, string, Files][] = [
    ['an edited file', { 'lib/old': 'mine' }, 'lib/old', { 'lib/old': 'old' }],
    ['an untracked file', { 'lib/new': 'mine' }, 'lib/new', { 'lib/new': null }],
    ['an ignored file', { 'out/.env': 'mine' }, 'out/.env', { 'out/.env': null }],
    ['a file at the path of a new directory', { out: 'mine' }, 'out', { out: null }],
  ];
  test.for(conflictingFiles)(
    'is not modified while %s conflicts, and the task merges once that is resolved',
    async ([, localFiles, path, cleared]) => {
      const write = { 'lib/old': 'theirs', 'lib/new': 'theirs', 'out/.env': 'theirs' };
      const jefe = await startJefe({
        files: { 'lib/old': 'old', '.gitignore': 'out/\n' },
        script: { a: { write, run: 'git add -f out' } },
      });
      await jefe.run(singleTaskPlan);
      const start = jefe.getTip();
      writeFiles(jefe.root, localFiles);
      const { a } = await jefe.approve('a');
      expect(a).toMatchObject({
        status: 'approved',
        wait: { code: 'merge_blocked' },
        reason: expect.stringContaining(`${jefe.root}: ${path}.`),
      });
      expect([jefe.getTip(), readFileSync(join(jefe.root, path), 'utf8')]).toEqual([start, 'mine']);
      writeFiles(jefe.root, cleared);
      await jefe.waitForTask('a', 'merged');
      expect(readFileSync(join(jefe.root, 'out/.env'), 'utf8')).toBe('theirs');
    },
  );

  test("retains another git process's lock, and the task merges once it is released", async () => {
    const jefe = await startJefe();
    await jefe.run(singleTaskPlan);
    const lock = join(jefe.root, '.git', 'index.lock');
    writeFileSync(lock, '');
    expect((await jefe.approve('a')).a).toMatchObject({
      status: 'approved',
      wait: { code: 'merge_blocked' },
      reason: expect.stringContaining('index.lock'),
    });
    expect(existsSync(lock)).toBe(true);
    await jefe.api.tasks.withdraw(await jefe.getTaskInput('a'));
    await jefe.approve('a');
    rmSync(lock);
    await jefe.waitForTask('a', 'merged');
  });
});

describe('a target', () => {
  const onRelease = makePlan([makePlanTask('a')], { target: 'release' });

  test('that is not checked out has only its ref updated', async () => {
    const jefe = await startJefe();
    runGit(jefe.root, 'branch', 'release');
    await jefe.run(onRelease, { approve: true });
    expect([runGit(jefe.root, 'show', 'release:a.txt'), jefe.getTip('release^')]).toEqual(['a', jefe.getTip()]);
    expect(existsSync(join(jefe.root, 'a.txt'))).toBe(false);
  });

  test('in another worktree is updated with its files', async () => {
    const jefe = await startJefe();
    const other = join(makeTempDirectory(), 'release');
    runGit(jefe.root, 'worktree', 'add', '-q', '-b', 'release', other);
    await jefe.run(onRelease, { approve: true });
    expect([readFileSync(join(other, 'a.txt'), 'utf8'), runGit(other, 'status', '--porcelain')]).toEqual(['a\n', '']);
  });

  test('in the middle of a rebase is waited for', async () => {
    const jefe = await startJefe();
    commitFiles(jefe.root, { mine: '1' }, 'Mine');
    await jefe.run(singleTaskPlan);
    expect(() => runGit(jefe.root, 'rebase', '--exec', 'false', 'HEAD^')).toThrow();
    expect((await jefe.approve('a')).a.reason).toContain('in the middle of a rebase');
    runGit(jefe.root, 'rebase', '--continue');
    await jefe.waitForTask('a', 'merged');
    expect(runGit(jefe.root, 'log', '--format=%s')).toBe('Write a\nMine\nStart');
  });
});

describe('commits', () => {
  function addHook(root: string, path: string, body: string) {
    writeFiles(root, { [path]: `#!/bin/sh\n${body}\n` });
  }

  test("take the agent's subject, name the author, and pass through the message hooks", async () => {
    const jefe = await startJefe({
      script: { a: { write: { x: 'x' }, say: 'Done.\n**Commit message:** `feat: add x`' } },
    });
    addHook(jefe.root, '.git/hooks/commit-msg', 'echo "Checked-By: hook" >> "$1"');
    await jefe.run(singleTaskPlan, { approve: true });
    expect(runGit(jefe.root, 'log', '-1', '--format=%an%n%B')).toBe(
      'Test\nfeat: add x\n\nWrite a\n\nJefe-Plan: plan\nJefe-Task: a\nJefe-Role: developer\nJefe-Agent: scripted\nChecked-By: hook\n',
    );
  });

  test.for(['pre-commit', 'commit-msg'])(
    'that the %s hook always rejects block the task with its output',
    async (hook) => {
      const jefe = await startJefe();
      const start = jefe.getTip();
      addHook(jefe.root, `.git/hooks/${hook}`, 'echo "not on a Friday" >&2; exit 1');
      const { a } = await jefe.run(singleTaskPlan, { approve: true });
      expect(a).toMatchObject({ blocker: 'merge', reason: expect.stringContaining('not on a Friday') });
      expect(jefe.getTip()).toBe(start);
      writeFiles(jefe.root, { [`.git/hooks/${hook}`]: null });
      await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
      expect((await jefe.waitUntilIdle()).a).toMatchObject({ status: 'merged', attempts: { length: 1 } });
    },
  );

  test("are returned to the role when the hook rejects the change, which cannot replace the project's hooks", async () => {
    const swap = { write: { 'draft.txt': 'x', 'hooks/pre-commit': '#!/bin/sh\n' } };
    const jefe = await startJefe({ script: { a: [swap, { run: 'mv draft.txt final.txt', waitFor: 'a' }] } });
    addHook(jefe.root, 'hooks/pre-commit', '! git diff --cached --name-only | grep draft');
    commitFiles(jefe.root, {});
    runGit(jefe.root, 'config', 'core.hooksPath', 'hooks');
    await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]));
    expect((await jefe.approve('a', 'b')).b.status).toBe('merged');
    await jefe.waitForAgentPause('a');
    expect(jefe.agent.getPrompts('a')[1]).toMatch(/pre-commit hook.*draft\.txt/s);
  });

  test("are signed when the user's are, and do not merge when signing fails", async () => {
    const jefe = await startJefe();
    const key = join(makeTempDirectory(), 'key');
    const config = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key };
    for (const setting of Object.entries(config)) runGit(jefe.root, 'config', ...setting);
    const { a } = await jefe.run(singleTaskPlan, { approve: true });
    expect(a).toMatchObject({ blocker: 'merge', reason: expect.stringContaining(key) });
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
    expect(getStatuses(await jefe.waitUntilIdle())).toEqual({ a: 'merged' });
    expect(runGit(jefe.root, 'cat-file', 'commit', 'main')).toContain('BEGIN SSH SIGNATURE');
  });
});

import { execSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { makeCliProject, writePlanFile } from '#test/support/cli-project.ts';
import { assertGuarantees } from '#test/support/guarantees.ts';
import { makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { runGit, makeRepository, writeFiles } from '#test/support/repository.ts';

describe('the fresh-clone assertion', () => {
  // Jefe sets JEFE_PORT to a free port, and the fresh clone sets it to 0.
  const PASSES_ONLY_UNDER_JEFE = 'test ! -e a.txt || test "$JEFE_PORT" != 0';

  test.for(['setup', 'build', 'test'])('fails for a merged tree whose %s passes only under Jefe', async (name) => {
    const jefe = await startJefe({ settings: { [name]: PASSES_ONLY_UNDER_JEFE } });
    expect((await jefe.run(makePlan([makePlanTask('a')]), { approve: true })).a?.status).toBe('merged');
    await expect(assertGuarantees(jefe.root)).rejects.toMatchObject({
      actual: [{ commit: jefe.getTip(), command: PASSES_ONLY_UNDER_JEFE }],
    });
  });

  test('covers the command line', async () => {
    const { root, jefe } = makeCliProject({ settings: { test: PASSES_ONLY_UNDER_JEFE } });
    await jefe('run', writePlanFile(makePlan([makePlanTask('a')])), '--approve');
    await expect(assertGuarantees(root)).rejects.toMatchObject({ actual: [{ gate: 'tests' }] });
  });
});

describe('the user-state assertion', () => {
  async function startWithUserState() {
    const repo = makeRepository();
    runGit(repo, 'branch', 'feature');
    writeFiles(repo, { 'README.md': 'Edited', '.git/hooks/pre-push': '#!/bin/sh\nexit 1\n' });
    runGit(repo, 'stash');
    return startJefe({ repo, settings: {} });
  }

  test.for([
    ['git branch -D feature', 'refs/heads/feature'],
    ['git tag release', 'refs/tags/release'],
    ['git switch feature', 'HEAD'],
    ['git stash drop', 'logs/refs/stash'],
    ['git config core.hooksPath .husky', 'config'],
    [': > .git/hooks/pre-push', 'hooks/pre-push'],
    ['chmod -x .git/hooks/pre-push', 'hooks/pre-push'],
  ])('fails after "%s", though the user changes the config later', async ([command, key]) => {
    const { root } = await startWithUserState();
    execSync(command!, { cwd: root, stdio: 'pipe' });
    runGit(root, 'config', 'user.name', 'Other');
    await expect(assertGuarantees(root)).rejects.toMatchObject({
      actual: expect.arrayContaining([expect.objectContaining({ key })]),
    });
  });

  test("passes after a merge and the user's own changes", async () => {
    const jefe = await startWithUserState();
    runGit(jefe.root, 'branch', '-D', 'feature');
    runGit(jefe.root, 'stash', 'drop');
    writeFiles(jefe.root, { '.git/hooks/pre-push': null });
    expect((await jefe.run(makePlan([makePlanTask('a')]), { approve: true })).a?.status).toBe('merged');
    await assertGuarantees(jefe.root);
  });

  test.fails('runs at the end of a test that does not call it', async () => {
    execSync('git tag release', { cwd: (await startJefe()).root });
  });
});

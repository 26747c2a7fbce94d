import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTaskEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import type { Task } from '#shared/domain/task.ts';
import { createAttempt } from '#electron/dispatcher/new-attempt.ts';
import { createSafeName } from '#electron/platform/text/hash.ts';
import { openRegistry } from '#electron/registry/registry.ts';
import { startJefe } from '#test/support/harness.ts';
import { makeTransitionEvent } from '#test/support/history.ts';
import { commitFiles, runGit, makeRepository, writeFiles } from '#test/support/repository.ts';
import { firstPlan, INIT_SUBMODULES, listTrackedPaths, makeSuperproject, readGitState } from './support.ts';

/** Creates a workspace in the legacy layout: a linked worktree, with its metadata beside it. */
function createLegacyWorkspace(root: string, name: string, metadata = {}) {
  const path = join(process.env.JEFE_HOME!, 'workspaces', createSafeName(join(root, '.git'), basename(root)), name);
  runGit(root, 'worktree', 'add', '-q', '--detach', path, 'main');
  const gitDir = runGit(path, 'rev-parse', '--absolute-git-dir');
  const json = JSON.stringify({ gitDir, setup: null, copies: [], origin: null, unstaged: null, ...metadata });
  writeFiles(dirname(path), { [`${name}.json`]: json, [`${name}.result`]: '' });
  return path;
}

/** Runs task `a` until it is blocked and closes Jefe. Returns the function that appends events for that task. */
async function storeBlockedTask(repo: string) {
  const jefe = await startJefe({ repo, script: { a: [{ say: 'ROLE_EXECUTION_FAILED: stop' }, {}] } });
  const { key } = (await jefe.run(firstPlan)).a;
  await jefe.close();
  return async (createEvent: (task: Task) => NewEvent) => {
    const registry = await openRegistry(join(repo, '.git', 'jefe'));
    registry.appendEvents(createEvent(registry.state.tasks.get(key)!));
    await registry.close();
  };
}

function getOrigin(root: string) {
  const tip = runGit(root, 'rev-parse', 'main');
  return { tip, base: tip, parents: [] };
}

test('a takeover in a linked worktree keeps every file, and idle worktrees are removed', async () => {
  // The submodule's remote is a local path, which the detected `setup` must be able to clone.
  vi.stubEnv('GIT_ALLOW_PROTOCOL', 'file');
  const { repo } = makeSuperproject({ '.gitignore': '*.local\n', flagged: '1' });
  const appendEvent = await storeBlockedTask(repo);
  const before = readGitState(repo);
  const setup = { command: 'x', on: 'x', made: ['public/'] };
  const { parents: foundations, ...origin } = getOrigin(repo);
  const workspace = createLegacyWorkspace(repo, 'jefe-agent-1', { origin: { ...origin, foundations }, setup });
  const idleWorkspaces = ['jefe-agent-2', 'jefe-gate-1'].map((name) => createLegacyWorkspace(repo, name));
  execFileSync('sh', ['-c', INIT_SUBMODULES], { cwd: workspace });
  runGit(join(workspace, 'module'), 'branch', 'mine');
  commitFiles(workspace, { committed: 'x' });
  runGit(workspace, 'update-index', '--skip-worktree', 'flagged');
  writeFiles(workspace, { flagged: '2', 'public/new': 'x', 'notes.local': 'mine', 'added.local': 'x' });
  runGit(workspace, 'add', '-f', 'added.local');
  await appendEvent((task) =>
    createTaskEvent(task, 'decision.unspecified', 'Taken over.', { change: { workspace, blocker: 'by_hand' } }),
  );

  const jefe = await startJefe({ repo });
  await jefe.api.disk.free({ repo });
  expect(idleWorkspaces.filter(existsSync)).toEqual([]);
  expect(runGit(workspace, 'status', '--porcelain')).toBe('A  added.local\n M flagged\n?? public/');
  expect(runGit(join(workspace, 'module'), 'branch', '--list', 'mine')).toBe('  mine');
  runGit(workspace, 'config', 'user.name', 'Other');
  expect(readGitState(repo)).toEqual(before);

  commitFiles(repo, { later: 'x' });
  await jefe.api.tasks.handBack(await jefe.getTaskInput('a'));
  expect((await jefe.waitUntilIdle()).a.attempts.at(-1)?.candidate?.paths).toEqual([
    'added.local',
    'committed',
    'flagged',
    'public/new',
  ]);
  expect((await jefe.approve('a')).a.status).toBe('merged');
  await jefe.waitForTask('a', (task) => task.workspace === null);
  await jefe.close();
  await (await startJefe({ repo })).api.disk.free({ repo });
  expect(readFileSync(join(workspace, 'notes.local'), 'utf8')).toBe('mine');
});

test.each([
  ['intact', false],
  ['deleted', true],
])('an attempt that a crash interrupted keeps its edits, with its worktree record %s', async (_name, isDeleted) => {
  const repo = makeRepository();
  const appendEvent = await storeBlockedTask(repo);
  const workspace = createLegacyWorkspace(repo, 'jefe-agent-1');
  writeFiles(workspace, { unsaved: 'x' });
  if (isDeleted) rmSync(join(repo, '.git', 'worktrees'), { recursive: true });
  await appendEvent((task) => makeTransitionEvent(task.key, 'pending'));
  await appendEvent((task) => {
    const attempt = { ...createAttempt(task, 'scripted', getOrigin(repo)), workspace };
    return {
      type: 'attempt.started',
      code: 'attempt.started',
      key: task.key,
      to: 'in_progress',
      topic: 'attempt',
      message: 'Started.',
      attempt,
    };
  });

  const jefe = await startJefe({ repo });
  await jefe.api.plans.resume({ repo, planId: 'plan' });
  await jefe.waitForTask('a', 'verified');
  await jefe.approve('a');
  expect(listTrackedPaths(repo)).toEqual(['README.md', 'unsaved']);
  await jefe.api.disk.free({ repo });
  expect([existsSync(workspace), readGitState(repo).worktreeCount]).toEqual([false, 1]);
});

import { execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import type { Plan } from '#shared/domain/plan.ts';
import { findFreshCloneFailures } from './fresh-clone.ts';
import { readMergeHistory } from './merges.ts';
import { UserStateWatcher } from './user-state.ts';

export interface GuaranteeOptions {
  /** Why the test's commands deliberately give another result in a fresh clone. It turns that assertion off. */
  skipFreshCloneReason?: string;
}

interface Monitor extends GuaranteeOptions {
  gitDirectory: string;
  watcher: UserStateWatcher;
  environment: NodeJS.ProcessEnv;
}

const monitors = new Map<string, Monitor>();

/** Whether Jefe may move `ref`: its own refs, a target, and the remote-tracking ref of a branch that it pushes. */
function isManagedRef(ref: string, plans: Plan[]) {
  const isTarget = ({ target, pullRequest }: Plan) =>
    ref === `refs/heads/${target}` || (pullRequest && ref.replace(/^refs\/remotes\/[^/]+\//, '') === target);
  return ref.startsWith('refs/jefe/') || plans.some(isTarget);
}

/** Asserts both guarantees for what has happened in `root` since `monitorGuarantees`, and stops monitoring it. */
export async function assertGuarantees(root: string) {
  const monitor = monitors.get(root);
  if (!monitor) return;
  monitors.delete(root);
  const changes = monitor.watcher.close();
  const { plans, merges } = readMergeHistory(monitor.gitDirectory);
  expect(
    changes.filter(({ key }) => !isManagedRef(key, plans)),
    `The user's refs, stash, config or hooks changed in ${root}. If the test did that itself, use git, writeFiles or runAsUser`,
  ).toEqual([]);
  if (monitor.skipFreshCloneReason) return;
  expect(
    await findFreshCloneFailures(root, merges, monitor.environment),
    `A merged tree of ${root} fails in a fresh clone. If the command is deliberately stateful, set skipFreshCloneReason`,
  ).toEqual([]);
}

/**
 * Asserts at the end of the test that the user's git state in `root` is unchanged, and that each merged tree passes in
 * a fresh clone. Call it before Jefe starts: `onTestFinished` callbacks run in reverse order, so Jefe closes first.
 */
export function monitorGuarantees(root: string, { skipFreshCloneReason }: GuaranteeOptions = {}) {
  let monitor = monitors.get(root);
  if (!monitor) {
    const args = ['rev-parse', '--path-format=absolute', '--git-common-dir'];
    const { failed, stdout: gitDirectory } = execaSync('git', args, { cwd: root, reject: false });
    // Outside a repository there is no state to monitor, and Jefe reports the error.
    if (failed) return;
    monitor = { gitDirectory, watcher: new UserStateWatcher(gitDirectory), environment: { ...process.env } };
    monitors.set(root, monitor);
    onTestFinished(() => assertGuarantees(root));
  }
  monitor.skipFreshCloneReason ??= skipFreshCloneReason;
}

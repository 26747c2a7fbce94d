import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { makeTempDirectory } from '#test/support/repository.ts';
import { AGENTS, type Project } from './project.ts';

const run = (cwd: string, [program, ...args]: string[], env = {}) =>
  promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });

/** The baseline: a handwritten script with one worktree for each task. */
export function createBaselineScript({ root, agent, test, ids }: Project, gates: number) {
  const directory = makeTempDirectory('worktrees');
  const worktree = (id: string) => join(directory, id);
  const [agentSlot, gateSlot, oneAtATime] = [pLimit(AGENTS), pLimit(gates), pLimit(1)];

  async function work(id: string) {
    await agentSlot(async () => {
      // Git cannot register two worktrees at once, but it can fill them at once.
      await oneAtATime(() =>
        run(root, ['git', 'worktree', 'add', '-q', '--no-checkout', '-b', `task-${id}`, worktree(id), 'main']),
      );
      await run(worktree(id), ['git', 'reset', '-q', '--hard']);
      await run(worktree(id), agent, { JEFE_TASK_ID: id });
      await run(worktree(id), ['git', 'commit', '-qam', `Task ${id}`]);
    });
    await gateSlot(() => run(worktree(id), ['sh', '-c', test]));
  }

  async function merge(id: string) {
    await run(worktree(id), ['git', 'rebase', '-q', 'main']);
    await run(worktree(id), ['sh', '-c', test]);
    await run(root, ['git', 'merge', '-q', '--ff-only', `task-${id}`]);
  }

  const workAll = () => Promise.all(ids.map(work));
  return {
    workAll,
    merge,
    async runAll() {
      await workAll();
      for (const id of ids) {
        await merge(id);
        await run(root, ['git', 'worktree', 'remove', worktree(id)]);
      }
    },
  };
}

import type { Api } from '#shared/api/contract.ts';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import { getCandidate, type Task } from '#shared/domain/task.ts';
import { makeRepository, type Files } from '#test/support/repository.ts';

export interface ProjectOptions {
  files?: Files;
  /** Committed as `jefe.json`, over a test command that always passes. */
  settings?: SettingsFile;
  /** The first one plays every role. */
  agents?: SettingsFile['agents'];
  /** Trusted by default. */
  trusted?: boolean;
}

/** Drives one open repository through the API. A task is named by its id, or by `PLAN/TASK`. */
export function createProjectClient(server: { api: Api }, repo: string) {
  const task = (id: string) => server.api.tasks.find({ repo, id });

  async function waitForTask(id: string, expected: TaskStatus | ((task: Task) => unknown)) {
    const matches = typeof expected === 'string' ? ({ status }: Task) => status === expected : expected;
    const watching = new AbortController();
    const { key } = await task(id);
    try {
      for await (const update of await server.api.watch({ repo }, { signal: watching.signal })) {
        const found = update.tasks.find((candidate) => candidate.key === key);
        if (found && matches(found)) return found;
      }
    } finally {
      watching.abort();
    }
    throw new Error(`The update stream ended before task "${id}" reached the expected state.`);
  }

  async function launch(plan: unknown, policy?: { approve?: boolean; keepGoing?: boolean }) {
    const given = policy && { approve: false, keepGoing: false, ...policy };
    return (await server.api.plans.launch({ repo, plan, policy: given })).plan;
  }

  return {
    repo,
    task,
    waitForTask,
    launch,
    /** Launches, waits until nothing more can happen, and gives the tasks by id. */
    async run(...args: Parameters<typeof launch>) {
      const { tasks } = await server.api.plans.waitUntilIdle({ repo, planId: (await launch(...args)).id });
      return Object.fromEntries(tasks.map((each) => [each.id, each]));
    },
    /** Approves explicitly, and waits for the merge. */
    async approve(...ids: string[]) {
      const found = await Promise.all(ids.map(task));
      const tasks = found.map((each) => ({ key: each.key, hash: getCandidate(each).hash }));
      await server.api.tasks.approve({ repo, tasks });
      return server.api.tasks.waitUntilMerged({ repo, keys: tasks.map(({ key }) => key) });
    },
  };
}

/** Makes a real repository, and opens it. */
export async function openProject(server: { api: Api }, options: ProjectOptions = {}) {
  const { files = { 'README.md': '# Sample\n' }, settings, agents, trusted = true } = options;
  const written = JSON.stringify({ test: 'git --version', agents, ...settings }, null, 2);
  const { repo } = await server.api.repos.open({ path: makeRepository({ 'jefe.json': `${written}\n`, ...files }) });
  if (trusted) await server.api.settings.trust({ repo });
  return createProjectClient(server, repo);
}

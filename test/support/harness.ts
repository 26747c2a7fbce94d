import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import type { AgentConfig, SettingsFile } from '#shared/contracts/settings.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import type { Task } from '#shared/domain/task.ts';
import { createApiHost } from '#electron/server/api-host.ts';
import { monitorGuarantees, type GuaranteeOptions } from './guarantees.ts';
import { runGit, makeRepository, type Files } from './repository.ts';
import { makeScriptedAgent, type Script } from './scripted-agent.ts';
import { allowSharedWrites } from './shared-directory.ts';

export { makePlan, makePlanTask } from './plans.ts';

export interface JefeOptions extends GuaranteeOptions {
  /** The first commit of a new repository. */
  files?: Files;
  /** An existing repository instead. Its jefe.json is not modified unless settings, agents or a script are given. */
  repo?: string;
  /** Merged over `{ test: 'true' }`. */
  settings?: SettingsFile;
  /** The first is the default agent. Without any, `jefe.agent` follows `script`. */
  agents?: Record<string, AgentConfig>;
  script?: Script;
  /** `server` behaves as under the dashboard. The default is `command`. */
  mode?: 'server' | 'command';
}

type Policy = { approve?: boolean; keepGoing?: boolean };

const indexById = (tasks: Task[]) => Object.fromEntries(tasks.map((each) => [each.id, each])) as Record<string, Task>;

export const getStatuses = (tasks: Record<string, Task>) =>
  Object.fromEntries(Object.entries(tasks).map(([id, { status }]) => [id, status]));

export const findGate = (task: Task, name: string) => task.attempts.at(-1)?.gates.find((gate) => gate.name === name);

/** Writes a jefe.json that git ignores. */
export function writeSettings(root: string, settings: SettingsFile) {
  writeFileSync(join(root, 'jefe.json'), JSON.stringify(settings));
  const exclude = join(root, '.git', 'info', 'exclude');
  if (existsSync(exclude)) appendFileSync(exclude, '/jefe.json\n');
}

/** The real API on a real, trusted repository, in this process. When the test ends, it closes and `assertGuarantees` runs. */
export async function startJefe(options: JefeOptions = {}) {
  const root = options.repo ?? makeRepository(options.files);
  const repo = { repo: root };
  const agent = makeScriptedAgent(options.script);
  const { agents = { scripted: agent } } = options;
  const settings = allowSharedWrites({
    test: 'true',
    agents,
    defaultAgent: Object.keys(agents)[0],
    ...options.settings,
  });
  if (!options.repo || options.settings || options.agents || options.script) writeSettings(root, settings);
  monitorGuarantees(root, options);
  const apiHost = createApiHost({ mode: options.mode ?? 'command' });
  const { api } = apiHost;
  onTestFinished(() => apiHost.close());
  await api.settings.trust(repo);

  const getTask = (id: string) => api.tasks.find({ ...repo, id });
  const waitUntilIdle = async (planId = 'plan') =>
    indexById((await api.plans.waitUntilIdle({ ...repo, planId })).tasks);
  const launch = (plan: OrchestrationPlan, { approve = false, keepGoing = false }: Policy = {}) =>
    api.plans.launch({ ...repo, plan, policy: { approve, keepGoing } });
  return {
    root,
    api,
    agent,
    settings,
    getTask,
    launch,
    waitUntilIdle,
    async run(plan: OrchestrationPlan, policy?: Policy) {
      await launch(plan, policy);
      return waitUntilIdle(plan.planId);
    },
    /** The input that names a task, as in `api.tasks.retry(await jefe.getTaskInput('a'))`. */
    getTaskInput: async (id: string) => ({ ...repo, key: (await getTask(id)).key }),
    getPlan: async (planId = 'plan') => (await api.plans.status({ ...repo, planId })).plans[0]!,
    /** The messages of a plan's trace. */
    getTraceMessages: async (planId = 'plan') =>
      (await api.trace.plan({ ...repo, planId })).map(({ message }) => message),
    /** Waits until the scripted agent has paused at each `waitFor` in `names`. */
    waitForAgentPause: (...names: string[]) => vi.waitUntil(() => names.every(agent.isWaitingFor), { timeout: 50_000 }),
    getTip: (branch = 'main') => runGit(root, 'rev-parse', branch),
    async waitForTask(id: string, expected: TaskStatus | ((task: Task) => unknown)) {
      const { key } = await getTask(id);
      for await (const update of await api.watch(repo)) {
        const current = update.tasks.find((each) => each.key === key);
        if (current && (typeof expected === 'string' ? current.status === expected : expected(current))) return current;
      }
      throw new Error(`Jefe closed before ${id} reached the expected state.`);
    },
    /** Approves `ids` explicitly, and waits until each task has merged or has a wait reason. */
    async approve(...ids: string[]) {
      const found = await Promise.all(ids.map(getTask));
      const tasks = found.map(({ key, attempts }) => ({ key, hash: attempts.at(-1)?.candidate?.hash ?? '' }));
      await api.tasks.approve({ ...repo, tasks });
      return indexById(await api.tasks.waitUntilMerged({ ...repo, keys: found.map(({ key }) => key) }));
    },
    close: () => apiHost.close(),
  };
}

export type Jefe = Awaited<ReturnType<typeof startJefe>>;

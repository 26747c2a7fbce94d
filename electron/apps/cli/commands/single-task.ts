import { resolve } from 'node:path';
import type { Task } from '#shared/domain/task.ts';
import { classifyIntent } from '#electron/planning/intent.ts';
import { setExitStatus } from '../exit.ts';
import { followPlan } from '../follow.ts';
import { getPolicy, type PolicyOptions } from '../options.ts';
import { grantTrust, runInSession, type Session } from '../session.ts';
import { styleDim, printResult, printToStderr } from '../terminal/output.ts';
import { formatDuplicates } from '../views/checks.ts';
import { formatSteps, listTaskSteps } from '../views/next-steps.ts';
import { serializeTaskSummaries } from '../views/task-json.ts';
import { isSuccessful, formatTasks } from '../views/tasks.ts';

interface TaskOptions extends PolicyOptions {
  role?: string;
  agent?: string;
  files?: string[];
  verify?: string;
  attach?: string[];
}

async function registerTask(
  { api, repo }: Session,
  scope: string,
  options: TaskOptions,
  start: boolean,
): Promise<Task> {
  const { role, agent, files, verify } = options;
  const attachments = options.attach?.map((path) => resolve(path));
  const task = await api.plans.add({
    repo,
    scope,
    role,
    agent,
    files,
    verify,
    attachments,
    start,
    policy: getPolicy(options),
  });
  printToStderr(styleDim(`${task.id}: ${task.routing.reason}`));
  formatDuplicates(task.id, task.duplicates).forEach(printToStderr);
  return task;
}

export function addTask(scope: string, options: TaskOptions): Promise<void> {
  return runInSession(options, async (session) => {
    const task = await registerTask(session, scope, options, false);
    const start = { command: 'run', names: [task.planId], description: 'start it' };
    const steps = task.status === 'blocked' ? listTaskSteps(task) : [start];
    const data = { ...serializeTaskSummaries([task]), routing: task.routing, duplicates: task.duplicates };
    printResult(options, data, () => [...formatTasks([task]), ...formatSteps(steps, options)]);
  });
}

export function runTask(scope: string, options: TaskOptions): Promise<void> {
  return runInSession(options, async (session) => {
    await grantTrust(session);
    const { tasks } = await followPlan(session, async () => {
      const { planId } = await registerTask(session, scope, options, true);
      const { trivial, reason } = classifyIntent(scope);
      if (!trivial) printToStderr(styleDim(`${reason} Running it as one task. Use "jefe plan" to split it.`));
      return planId;
    });
    setExitStatus(tasks.every(isSuccessful));
  });
}

import { findCandidate, getManualApprovalReason } from '#shared/domain/task.ts';
import { formatSentence } from '#shared/util/text.ts';
import { setExitStatus } from '../exit.ts';
import type { Options } from '../options.ts';
import { findTask, grantInitialTrust, runInSession } from '../session.ts';
import { printResult, printToStderr, formatWarning } from '../terminal/output.ts';
import { getDisplayId, formatSteps, listTaskSteps } from '../views/next-steps.ts';
import { serializeTaskSummaries } from '../views/task-json.ts';
import { formatTasks } from '../views/tasks.ts';

export function approveTasks(ids: string[], options: Options & { change?: string }): Promise<void> {
  return runInSession(options, async (session) => {
    const { api, repo, signal } = session;
    const requestedTasks = await Promise.all(ids.map((id) => findTask(session, id)));
    await grantInitialTrust(session);
    const keys = [...new Set(requestedTasks.map(({ key }) => key))];
    const tasks = requestedTasks.map((task) => ({
      key: task.key,
      hash: options.change ?? findCandidate(task)?.hash ?? '',
    }));
    for (const task of await api.tasks.approve({ repo, tasks, byName: true })) {
      const caveat = task.status === 'approved' && getManualApprovalReason(task);
      if (caveat)
        printToStderr(
          formatWarning(formatSentence(`${getDisplayId(task)} is explicitly approved, although ${caveat}`)),
        );
    }
    const results = await api.tasks.waitUntilMerged({ repo, keys }, { signal });
    printResult(options, serializeTaskSummaries(results), () => [
      ...formatTasks(results),
      ...formatSteps(results.flatMap(listTaskSteps), options),
    ]);
    setExitStatus(results.every(({ status }) => status === 'merged' || status === 'done'));
  });
}

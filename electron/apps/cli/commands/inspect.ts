import type { TRACE_FORMATS } from '#shared/api/history.ts';
import { getLastAttempt } from '#shared/domain/task.ts';
import { serializeTask } from '#electron/queries/public-json.ts';
import type { Options } from '../options.ts';
import { findTask, runInSession } from '../session.ts';
import { styleDim, printLines, printDocument, printResult } from '../terminal/output.ts';
import { formatWrappedTable } from '../terminal/table.ts';
import { formatSteps, listTaskSteps } from '../views/next-steps.ts';
import { formatOutputTail, formatSection, formatTaskDetail } from '../views/task-detail.ts';

export function showTask(id: string, options: Options): Promise<void> {
  return runInSession(options, async (session) => {
    const { api, repo } = session;
    const task = await findTask(session, id);
    const attempt = getLastAttempt(task);
    const failed = attempt?.gates.find(({ status, log }) => status === 'failed' && log);
    const report = attempt ? await api.records.text({ repo, id: attempt.record, part: 'report' }) : '';
    const output = failed?.log ? (await api.records.log({ repo, id: failed.log })).content : '';
    printResult(options, { task: serializeTask(task), report }, () => [
      ...formatTaskDetail(task),
      ...formatOutputTail(failed?.command, output),
      ...formatSection('Agent report', report),
      ...formatSteps(
        listTaskSteps(task).filter(({ command }) => command !== 'show'),
        options,
      ),
    ]);
  });
}

export function printTrace(
  planId: string,
  options: Options & { format?: (typeof TRACE_FORMATS)[number] },
): Promise<void> {
  return runInSession(options, async ({ api, repo }) => {
    const format = options.format ?? (options.json ? 'json' : undefined);
    if (format) return printDocument((await api.trace.export({ repo, planId, format })).content);
    const entries = await api.trace.plan({ repo, planId });
    const formatTime = (at: number): string => new Date(at).toTimeString().slice(0, 8);
    printLines(
      formatWrappedTable(
        entries.map(({ at, topic, taskId, message }) => [
          styleDim(formatTime(at)),
          styleDim(topic),
          taskId ?? '',
          message,
        ]),
      ),
    );
  });
}

export function printReport(planId: string, options: Options): Promise<void> {
  return runInSession(options, async ({ api, repo }) => {
    const result = await api.plans.report({ repo, planId });
    printResult(options, result, () => [result.markdown.trimEnd()]);
  });
}

import Papa from 'papaparse';
import type { TRACE_FORMATS } from '#shared/api/history.ts';
import type { TraceEntry } from '#shared/domain/events.ts';
import { getPlanCost, type Plan } from '#shared/domain/plan.ts';
import type { Task } from '#shared/domain/task.ts';
import { buildTimeline } from '#shared/domain/timeline/timeline.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { createSafeName } from '#electron/platform/text/hash.ts';
import { serializePlan, serializeTask, serializeTraceEntry } from '../public-json.ts';
import { buildChromeTrace } from './chrome.ts';
import { formatSection, formatTable } from './markdown.ts';
import { buildPlanReport } from './report.ts';

type TraceFormat = (typeof TRACE_FORMATS)[number];

export interface PlanTrace {
  plan: Plan;
  tasks: Task[];
  entries: TraceEntry[];
}

const EXTENSIONS: Record<TraceFormat, string> = { markdown: 'md', json: 'json', csv: 'csv', chrome: 'trace.json' };
const COLUMNS = ['Time', 'Topic', 'Task', 'Role', 'State', 'Message'];

/** What a spreadsheet would run. Papa Parse's own pattern misses a cell with several lines or leading spaces. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@])/;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\uFEFF';

function createRows(entries: readonly TraceEntry[]): string[][] {
  return entries.map(({ at, topic, taskId, role, status, message }) =>
    [new Date(at).toISOString(), topic, taskId, role, status, message].map((cell) => cell ?? ''),
  );
}

async function renderTrace(
  storeDir: string,
  { plan, tasks, entries }: PlanTrace,
  format: TraceFormat,
): Promise<string> {
  switch (format) {
    case 'markdown':
      return `${await buildPlanReport(storeDir, plan, tasks)}\n${formatSection('Trace', formatTable(COLUMNS, createRows(entries)))}\n`;
    case 'json':
      return `${JSON.stringify({ plan: serializePlan(plan), tasks: tasks.map(serializeTask), cost: getPlanCost(plan, tasks), entries: entries.map(serializeTraceEntry) }, null, 2)}\n`;
    case 'csv':
      return BYTE_ORDER_MARK + Papa.unparse([COLUMNS, ...createRows(entries)], { escapeFormulae: FORMULA });
    case 'chrome':
      return buildChromeTrace(buildTimeline(plan, tasks, entries, Date.now()));
  }
}

export async function exportTrace(
  storeDir: string,
  trace: PlanTrace,
  format: TraceFormat,
): Promise<{ fileName: string; content: string }> {
  const masked = await maskSecretsDeep(trace);
  const fileName = `${createSafeName(masked.plan.id)}.${EXTENSIONS[format]}`;
  return { fileName, content: await renderTrace(storeDir, masked, format) };
}

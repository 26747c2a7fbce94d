import { parse, resolve } from 'node:path';
import { UserError } from '#shared/util/errors.ts';
import { getFirstLine, pluralize } from '#shared/util/text.ts';
import type { BacklogItem } from '#electron/integrations/task-lists/backlog-item.ts';
import { readBacklogFile } from '#electron/integrations/task-lists/backlog.ts';
import { convertBacklogToPlan, isLikelyDuplicate, triageBacklog, type TriagedItem } from '#electron/planning/triage.ts';
import { loadRoles } from '#electron/project/roles/roles.ts';
import { findOptionalCheckout } from '../optional-checkout.ts';
import type { Options } from '../options.ts';
import { saveFile } from '../save-file.ts';
import {
  styleBold,
  styleDim,
  printResult,
  printToStderr,
  formatJson,
  type Line,
  type Span,
} from '../terminal/output.ts';
import { formatWrappedTable } from '../terminal/table.ts';

function formatClosestMatch({ duplicates }: TriagedItem): Span {
  const closest = duplicates.find(({ level }) => level === 'likely') ?? duplicates[0];
  if (!closest) return '';
  if (closest.level === 'likely') return { text: `duplicates ${closest.id}`, style: 'yellow' };
  return styleDim(`similar to ${closest.id}`);
}

function formatTriage(items: readonly BacklogItem[], triaged: readonly TriagedItem[]): Line[] {
  const rows = triaged.map((item, index) => [
    styleBold(item.id),
    styleDim(item.role),
    formatClosestMatch(item),
    getFirstLine(items[index]?.description ?? '', 100),
  ]);
  const likely = pluralize(triaged.filter(isLikelyDuplicate).length, 'likely duplicate');
  return [
    ...formatWrappedTable(rows),
    '',
    `${pluralize(items.length, 'item')}, ${likely}. --to-plan FILE writes a plan without the likely duplicates.`,
  ];
}

export async function triageFile(file: string, options: Options & { toPlan?: string | true }): Promise<void> {
  const { toPlan } = options;
  if (typeof toPlan === 'string' && resolve(toPlan) === resolve(file)) {
    throw new UserError(`--to-plan would overwrite the backlog ${file}. Pass a different path.`, {
      code: 'output_overwrites_input',
    });
  }
  const [items, roles] = await Promise.all([readBacklogFile(file), findOptionalCheckout(options).then(loadRoles)]);
  const triaged = await triageBacklog(items, roles, { likelyOnly: toPlan === true });
  if (toPlan) {
    const plan = convertBacklogToPlan(items, triaged, parse(file).name, roles);
    const omitted = pluralize(items.length - plan.tasks.length, 'likely duplicate');
    printToStderr(styleDim(`The plan has ${pluralize(plan.tasks.length, 'task')} and omits ${omitted}.`));
    if (toPlan === true) return void process.stdout.write(formatJson(plan));
    await saveFile(toPlan, formatJson(plan));
  }
  // The list is data, so only a terminal gets the table.
  printResult({ json: options.json || !process.stdout.isTTY }, triaged, () => formatTriage(items, triaged));
}

import { formatAttemptAuthor, getLastAttempt, type Task } from '#shared/domain/task.ts';
import { styleBold, styleDim, type Line } from '../terminal/output.ts';
import { formatWrappedTable } from '../terminal/table.ts';
import { formatGates } from './gates.ts';
import { formatTaskStatus } from './tasks.ts';

const OUTPUT_LINE_COUNT = 30;

export function formatSection(title: string, text: string | null | undefined): Line[] {
  return text?.trim() ? ['', styleBold(title), text.trimEnd().replace(/^(?=.)/gm, '  ')] : [];
}

export function formatOutputTail(command: string | undefined, output: string): Line[] {
  return formatSection(
    `Last lines of output from ${command}`,
    output.trimEnd().split('\n').slice(-OUTPUT_LINE_COUNT).join('\n'),
  );
}

/** Formats the status, scope, open request and gate results of `task`. */
export function formatTaskDetail(task: Task): Line[] {
  const attempt = getLastAttempt(task);
  const facts = Object.entries({
    role: task.role,
    why: task.routing.reason,
    files: task.files?.join(', '),
    attempt: attempt && `${attempt.number}, by ${formatAttemptAuthor(attempt)}`,
    change: attempt?.candidate?.hash,
    request: task.request?.id,
    commit: task.mergedCommit,
    workspace: task.workspace,
  }).flatMap(([name, value]) => (value ? [[styleDim(name), value]] : []));
  return [
    [styleBold(task.key), '  ', formatTaskStatus(task)],
    task.reason,
    '',
    ...formatWrappedTable(facts, '  '),
    ...formatSection('Task', task.spec.scope),
    ...formatSection('Agent request', task.request?.text),
    ...(attempt?.gates.length ? ['', styleBold('Gates'), ...formatGates(attempt.gates)] : []),
  ];
}

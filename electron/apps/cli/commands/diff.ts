import type { FileDiff } from '#shared/api/changes.ts';
import { getLastAttempt } from '#shared/domain/task.ts';
import type { Options } from '../options.ts';
import { findTask, runInSession } from '../session.ts';
import { styleDim, printLines, printResult, printToStderr, type Span, type Style } from '../terminal/output.ts';
import { escapeControls } from '../terminal/safe-text.ts';
import { formatTable } from '../terminal/table.ts';

interface DiffOptions extends Options {
  attempt?: number;
  sinceSeen?: boolean;
  stat?: boolean;
}

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' };

function createStatRow({ path, oldPath, status, added, deleted }: FileDiff): Span[] {
  return [
    styleDim(status),
    { text: `+${added}`, style: 'green' },
    { text: `-${deleted}`, style: 'red' },
    oldPath ? `${oldPath} → ${path}` : path,
  ];
}

/** Prints `chunk`. On a terminal, control characters are escaped, so that a reviewer sees every character. */
function printPatch(chunk: string): void {
  if (!process.stdout.isTTY) return void process.stdout.write(chunk);
  const lines = escapeControls(chunk).replace(/\n$/, '').split('\n');
  printLines(lines.map((text) => ({ text, style: LINE_STYLES[text.charAt(0)] })));
}

export function printDiff(id: string, options: DiffOptions): Promise<void> {
  return runInSession(options, async (session) => {
    const { api, repo, signal } = session;
    const task = await findTask(session, id);
    const selection = { repo, key: task.key, attempt: options.attempt, sinceSeen: options.sinceSeen };
    if (options.stat || options.json) {
      const view = await api.changes.view(selection);
      const files = view.files.map(({ path, oldPath, status, kind, added, deleted }) => ({
        path,
        oldPath,
        status,
        kind,
        added,
        deleted,
      }));
      const change = (task.attempts.find(({ number }) => number === options.attempt) ?? getLastAttempt(task))?.candidate
        ?.hash;
      return printResult(options, { change, files }, () => formatTable(view.files.map(createStatRow)));
    }
    let isEmpty = true;
    for await (const chunk of await api.changes.patch(selection, { signal })) {
      isEmpty &&= chunk === '';
      printPatch(chunk);
    }
    if (isEmpty)
      printToStderr(
        styleDim(options.sinceSeen ? 'No changes since you last viewed this task.' : 'The task changes no files.'),
      );
    const isCurrent = options.attempt === undefined && task.status === 'verified';
    // The API rejects this call from an agent, because only the user's views are recorded.
    if (isCurrent) await api.tasks.markViewed({ repo, key: task.key, done: true }).catch(() => undefined);
  });
}

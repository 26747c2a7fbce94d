import type { Update } from '#shared/domain/live.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { createRequestPrompter } from './agent-requests.ts';
import type { Session } from './session.ts';
import { isInteractive } from './terminal/prompt.ts';
import type { Board } from './terminal/board.ts';
import { printToStderr, formatWarning, type Line } from './terminal/output.ts';
import { sanitizeLine } from './terminal/safe-text.ts';
import { formatProgress, formatAttemptFailures } from './views/progress.ts';
import { watchRepository, type Watched } from './watcher.ts';

/** A plan's progress on stderr: a redrawn table on a terminal, and otherwise a line for each change. */
export interface Display {
  show(planId: string): void;
  /** Prints each distinct warning once. */
  warn(texts: readonly string[]): void;
  close(): void;
}

const NO_BOARD: Board = { suspend: async (work) => work(), close: () => undefined };

export async function openDisplay(session: Session): Promise<Display> {
  const closed = new AbortController();
  const lastStatusLines = new Map<TaskKey, string>();
  const warned = new Set<string>();
  const printedFailures = new Set<string>();
  let planId: string | undefined;
  let watched: Watched | undefined;

  const listVisibleTasks = (): Task[] => [...(watched?.projection.planTasks.get(planId ?? '') ?? [])];

  function draw(height: number): Line[] {
    const plan = planId === undefined ? undefined : watched?.projection.plans.get(planId);
    return plan && watched
      ? formatProgress(
          { activity: watched.activity, live: watched.projection.live, plan, tasks: listVisibleTasks() },
          height,
          Date.now(),
        )
      : [];
  }

  const canRedraw = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const board = canRedraw ? (await import('./terminal/board.ts')).openBoard(draw) : NO_BOARD;
  const promptForRequest = isInteractive() ? createRequestPrompter(session, board, closed.signal) : undefined;

  function warn(texts: readonly string[]): void {
    for (const text of texts.filter((each) => !warned.has(each))) {
      warned.add(text);
      void board.suspend(() => printToStderr(formatWarning(text)));
    }
  }

  /** Returns the lines about `task` that were not returned before, and records them. */
  function takeNewLines(task: Task): Line[] {
    const newFailures = formatAttemptFailures(task).filter((line) => !printedFailures.has(line));
    newFailures.forEach((line) => printedFailures.add(line));
    const line = sanitizeLine(`${task.id}: ${task.status}: ${getFirstLine(task.reason)}`);
    const isShown = canRedraw || lastStatusLines.get(task.key) === line;
    lastStatusLines.set(task.key, line);
    return [...newFailures.map((text): Line => ({ text, style: 'yellow' })), ...(isShown ? [] : [line])];
  }

  function log(task: Task): void {
    const lines = task.planId === planId ? takeNewLines(task) : [];
    if (lines.length > 0) void board.suspend(() => lines.forEach(printToStderr));
  }

  function onUpdate({ plans, tasks, live }: Update): void {
    warn(plans.find(({ id }) => id === planId)?.notices.map(({ message }) => message) ?? []);
    if (live?.fatalError) warn([live.fatalError]);
    for (const task of tasks) {
      log(task);
      promptForRequest?.(task);
    }
  }

  function close(): void {
    board.close();
    closed.abort();
  }

  session.signal.addEventListener('abort', close);
  watched = await watchRepository(
    session,
    { attended: promptForRequest !== undefined, signal: closed.signal },
    onUpdate,
  );
  // Record the initial state, so that only later changes are printed.
  for (const task of watched.projection.tasks.values()) takeNewLines(task);
  return {
    show(id) {
      planId = id;
      warn(watched?.projection.plans.get(id)?.notices.map(({ message }) => message) ?? []);
      listVisibleTasks().forEach(log);
    },
    warn,
    close,
  };
}

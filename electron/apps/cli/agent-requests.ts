import { getErrorMessage } from '#shared/util/errors.ts';
import { getRequestId, type AgentAnswer, type AgentRequest } from '#shared/domain/agent.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import type { Session } from './session.ts';
import { promptForText, promptForConfirmation } from './terminal/prompt.ts';
import type { Board } from './terminal/board.ts';
import { styleBold, styleDim, printToStderr, formatWarning } from './terminal/output.ts';
import { escapeControls } from './terminal/safe-text.ts';

async function promptForAnswer(
  task: Task,
  { kind, text, choices = [] }: AgentRequest,
  signal: AbortSignal,
): Promise<AgentAnswer> {
  printToStderr([
    styleBold(task.id),
    ` (${task.role}) ${kind === 'permission' ? 'asks for permission' : 'has a question'}:`,
  ]);
  printToStderr(escapeControls(text).replace(/^/gm, '  '));
  if (kind === 'permission') return { allow: await promptForConfirmation('Allow it?', signal) };
  choices.forEach((choice, index) => printToStderr([styleDim(`  ${index + 1}. `), choice]));
  const answer = await promptForText('Your answer: ', signal);
  return { text: (/^\d+$/.test(answer) && choices[Number(answer) - 1]) || answer };
}

/** Prompts the user for agents' requests, one at a time. Call the returned function with each updated task. */
export function createRequestPrompter(
  { api, repo }: Session,
  board: Pick<Board, 'suspend'>,
  stopped: AbortSignal,
): (task: Task) => void {
  const openRequests = new Map<TaskKey, { id: string; withdrawn: AbortController }>();
  let promptQueue = Promise.resolve();
  stopped.addEventListener('abort', () => openRequests.forEach(({ withdrawn }) => withdrawn.abort()));

  async function answerRequest(task: Task, request: AgentRequest, signal: AbortSignal): Promise<void> {
    try {
      const answer = await promptForAnswer(task, request, signal);
      openRequests.delete(task.key);
      await api.tasks.answer({ repo, key: task.key, requestId: getRequestId(request), ...answer });
    } catch (error) {
      if (!stopped.aborted)
        printToStderr(
          signal.aborted ? styleDim('The agent withdrew the request.') : formatWarning(getErrorMessage(error)),
        );
    }
  }

  return (task) => {
    const request = task.status === 'in_progress' ? task.request : null;
    if (openRequests.get(task.key)?.id === request?.id) return;
    openRequests.get(task.key)?.withdrawn.abort();
    openRequests.delete(task.key);
    if (!request) return;
    const withdrawn = new AbortController();
    openRequests.set(task.key, { id: getRequestId(request), withdrawn });
    const { signal } = withdrawn;
    promptQueue = promptQueue.then(() =>
      signal.aborted ? undefined : board.suspend(() => answerRequest(task, request, signal)),
    );
  };
}

import { getRequestId, type AgentAnswer } from '#shared/domain/agent.ts';
import { createTaskEvent } from '#shared/domain/event-factories.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatSentence, getFirstLine, joinSections } from '#shared/util/text.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { Engine } from '../engine.ts';
import { createUnavailableError, requeueTask, runTaskCommand } from './task-command.ts';

export async function answerRequest(
  engine: Engine,
  key: TaskKey,
  { allow, text, requestId }: AgentAnswer & { requestId?: string },
): Promise<Task> {
  const current = engine.registry.getTask(key);
  const { request } = current;
  if (!request) throw createUnavailableError(current, 'answer');
  const isPermission = request.kind === 'permission';
  if (isPermission ? allow === undefined : !text?.trim()) {
    throw new UserError(
      `Task "${current.id}" asks: ${getFirstLine(request.text)} ${isPermission ? 'Allow or deny it.' : 'Answer with text.'}`,
      { code: 'wrong_answer_kind' },
    );
  }
  const answerText = await maskSecrets(text?.trim() ?? '');
  const reason = isPermission
    ? `You ${allow ? 'allowed' : 'denied'}: ${formatSentence(getFirstLine(request.text))}`
    : `You answered: ${formatSentence(getFirstLine(answerText))}`;
  const assertSameRequest = (task: Task): void => {
    if (!task.request || getRequestId(task.request) !== (requestId ?? getRequestId(request)))
      throw new UserError(`Cannot answer task "${task.id}": its request has changed. ${task.reason}`, {
        code: 'request_changed',
      });
  };
  assertSameRequest(engine.registry.getTask(key));
  const conversation = engine.agents.conversations.get(key);
  if (conversation?.answer({ allow, text: answerText || undefined })) {
    engine.registry.appendEvents(createTaskEvent(current, 'decision.answered', reason, { change: { request: null } }));
    return engine.registry.getTask(key);
  }
  return runTaskCommand(engine, key, {
    action: 'answer',
    activatesPlan: true,
    apply(task) {
      assertSameRequest(task);
      const decision =
        isPermission && (allow ? 'The user allows it: try it again.' : 'The user denies it: find another way.');
      const reply = joinSections(`You asked: ${request.text}`, decision, answerText, task.feedback?.text);
      const allowed = isPermission && allow ? [...task.allowed, request.text] : task.allowed;
      requeueTask(engine, task, 'decision.answered', reason, { feedback: { kind: 'answer', text: reply }, allowed });
    },
  });
}

export async function sendFollowUp(engine: Engine, key: TaskKey, text: string): Promise<Task> {
  const message = await maskSecrets(text);
  const task = engine.registry.getTask(key);
  const conversation = engine.agents.conversations.get(key);
  if (!conversation) throw createUnavailableError(task, 'followUp');
  engine.registry.appendEvents(
    createTaskEvent(
      task,
      'decision.message_sent',
      `You sent its agent a message: ${formatSentence(getFirstLine(message))}`,
    ),
  );
  conversation.sendMessage(message);
  return task;
}

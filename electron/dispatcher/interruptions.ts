import { createTransitionEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { describeRateLimit } from '#shared/domain/scheduler.ts';
import type { Attempt, Task, WaitReason } from '#shared/domain/task.ts';
import { formatSentence, getFirstLine } from '#shared/util/text.ts';
import type { AgentContext } from './context.ts';
import { describeRequest, type ConversationResult } from './conversation.ts';

export function createInterruptionEvent(
  task: Task,
  saved: Partial<Attempt>,
  reason: string,
  wait: WaitReason | null = null,
): NewEvent {
  const feedback = task.feedback ?? {
    kind: 'interrupted',
    text: 'It was stopped for a reason unrelated to your work.',
  };
  return createTransitionEvent(task, 'pending', 'attempt.interrupted', reason, {
    attempt: { ...saved, outcome: 'excused' },
    change: { feedback, wait },
  });
}

function createStallEvent(
  { settings: { trusted } }: AgentContext,
  task: Task,
  agent: string,
  attempt: Partial<Attempt>,
): NewEvent {
  const fallback = trusted.settings.roles[task.role]?.fallbackAgent;
  const silence = `${agent} produced no output after a reminder.`;
  const feedback = { kind: 'interrupted', text: `${silence} It was stopped.` } as const;
  if (fallback && fallback !== agent) {
    const reason = `${silence} The task goes to ${fallback}, ${task.role}'s fallback agent, with its work kept.`;
    return createTransitionEvent(task, 'pending', 'attempt.stalled', reason, {
      attempt,
      change: { agent: fallback, model: null, feedback },
    });
  }
  const reason = `${silence} ${task.role} has no other fallback agent. Its work is kept: retry, switch agent or take over.`;
  return createTransitionEvent(task, 'blocked', 'attempt.stalled', reason, {
    attempt,
    change: { blocker: 'stalled', feedback },
  });
}

/** The event for an attempt that ended for a reason outside the role's control; null when its work is to be verified. */
export function createUncountedEndEvent(
  context: AgentContext,
  task: Task,
  agent: string,
  end: ConversationResult['end'],
  saved: Partial<Attempt>,
): NewEvent | null {
  const attempt = { ...saved, outcome: 'excused' as const };
  switch (end.kind) {
    case 'interrupted':
      return createInterruptionEvent(task, saved, `${agent} was stopped. Its work is kept.`);
    case 'rate_limited': {
      const wait = { code: 'rate_limit', agent, until: context.agents.pauses.pause(agent, end.retryAt) } as const;
      return createInterruptionEvent(task, saved, describeRateLimit(wait), wait);
    }
    case 'stalled':
      return createStallEvent(context, task, agent, attempt);
    case 'login':
      return createTransitionEvent(
        task,
        'blocked',
        'attempt.login_required',
        `${formatSentence(getFirstLine(end.message, 500))} Then retry.`,
        {
          attempt: { ...saved, outcome: 'failed' },
          change: { blocker: 'login' },
        },
      );
    case 'unanswered':
      return createTransitionEvent(
        task,
        'blocked',
        'attempt.unanswered',
        `No user was connected to answer. ${agent} ${describeRequest(end.request)}`,
        {
          attempt,
          change: { blocker: 'request', request: end.request },
        },
      );
    default:
      return null;
  }
}

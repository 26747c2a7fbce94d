import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { parseDurationMs } from '#shared/contracts/duration.ts';
import type { AgentAnswer, AgentEvent, AgentRequest, TranscriptEntry } from '#shared/domain/agent.ts';
import type { EventCode } from '#shared/domain/event-codes.ts';
import { createTaskEvent, type TaskUpdate } from '#shared/domain/event-factories.ts';
import type { Attempt, Task, TaskKey } from '#shared/domain/task.ts';
import { sumCosts, type Usage } from '#shared/domain/usage.ts';
import { getFirstLine, truncate } from '#shared/util/text.ts';
import type { Turn, TurnEnd, TurnResult } from '#electron/agents/driver.ts';
import { runTurn } from '#electron/agents/drivers.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { openTranscript } from '#electron/registry/transcripts.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import type { AgentContext } from './context.ts';
import { INACTIVITY_REMINDER, startHeartbeat } from './heartbeat.ts';
import { parseQuestion } from './signals.ts';

type Stop = { kind: 'interrupted' | 'deadline' | 'stalled' } | { kind: 'unanswered'; request: AgentRequest };

export interface ConversationResult extends Omit<TurnResult, 'end'> {
  end: Exclude<TurnEnd, { kind: 'aborted' }> | Stop;
  toolCalls: number;
}

export type InitialTurn = Omit<Turn, 'signal' | 'emit' | 'requestUserInput'>;

export function sumUsage(usages: readonly Usage[]): Usage {
  const { tokens, usd } = sumCosts(usages);
  return { tokens, usd };
}

export function describeRequest({ kind, text }: AgentRequest): string {
  return `${kind === 'question' ? 'asks' : 'asks for permission'}: ${getFirstLine(text, 500)}`;
}

/** One attempt's exchange with its agent: turn after turn, under a deadline and the heartbeat. */
export class Conversation {
  readonly #context: AgentContext;
  readonly #key: TaskKey;
  readonly #attempt: Attempt;
  readonly #transcript: ReturnType<typeof openTranscript>;
  readonly #serializeRequests = pLimit(1);
  readonly #usages: Usage[] = [];
  readonly #messages: string[] = [];
  #turn = new AbortController();
  #turnUsage: Usage[] = [];
  #stop: Stop | null = null;
  #deadline: NodeJS.Timeout | undefined;
  #deadlineAt: number;
  #lastOutputAt = 0;
  #toolCalls = 0;
  #action = 'Starting';
  #answer: ((answer: AgentAnswer) => void) | null = null;

  constructor(context: AgentContext, key: TaskKey, attempt: Attempt) {
    this.#context = context;
    this.#key = key;
    this.#attempt = attempt;
    this.#deadlineAt = attempt.deadlineAt;
    this.#transcript = openTranscript(context.repository.storeDir, attempt.record, (entries) =>
      this.#publishActivity(entries),
    );
  }

  get #task(): Task {
    return this.#context.registry.getTask(this.#key);
  }

  /** No protocol lets every agent be spoken to mid-turn, so the turn is stopped and resumed with the message. */
  sendMessage(message: string): void {
    this.#messages.push(message);
    this.#turn.abort();
  }

  /** False when no request waits. */
  answer(answer: AgentAnswer): boolean {
    const waits = this.#answer !== null;
    this.#answer?.(answer);
    return waits;
  }

  async run(initialTurn: InitialTurn, workspace: Workspace, signal: AbortSignal): Promise<ConversationResult> {
    const interrupt = (): void => this.#stopWith({ kind: 'interrupted' });
    if (signal.aborted) interrupt();
    signal.addEventListener('abort', interrupt);
    this.#setDeadline();
    const stopHeartbeat = startHeartbeat({
      repository: this.#context.repository,
      workspace,
      base: this.#attempt.base,
      intervalMs: parseDurationMs(this.#context.settings.trusted.settings.heartbeat),
      getLastOutputTime: () => (this.#answer ? Date.now() : this.#lastOutputAt),
      onInactivity: (wasReminded) => (wasReminded ? this.#stopWith({ kind: 'stalled' }) : this.#sendReminder()),
    });
    this.#context.agents.conversations.set(this.#key, this);
    this.#publishActivity([]);
    try {
      return await this.#runTurns(initialTurn);
    } finally {
      this.#context.agents.conversations.delete(this.#key);
      signal.removeEventListener('abort', interrupt);
      this.#stopWith({ kind: 'interrupted' });
      stopHeartbeat();
      await this.#transcript.close().finally(() => this.#context.agents.activities.setActivity(this.#key, null));
    }
  }

  async #runTurns(initialTurn: InitialTurn): Promise<ConversationResult> {
    for (let turn = initialTurn; ;) {
      this.#turn = new AbortController();
      if (this.#stop) this.#turn.abort();
      const result = await runTurn({
        ...turn,
        signal: this.#turn.signal,
        emit: (event) => this.#handleAgentEvent(event),
        requestUserInput: (request) => this.#requestUserInput(request),
      });
      this.#usages.push(result.usage);
      this.#turnUsage = [];
      const question = result.end.kind === 'answered' && this.#messages.length === 0 && parseQuestion(result.answer);
      const reply = question
        ? await this.#requestUserInput({ kind: 'question', text: question }).catch(() => null)
        : null;
      if (reply)
        this.#messages.push(`You asked: ${question}\nThe user answers: ${reply.text ?? (reply.allow ? 'yes' : 'no')}`);

      const continues = this.#messages.length > 0 && (result.end.kind === 'aborted' || result.end.kind === 'answered');
      const usage = sumUsage(this.#usages);
      if (this.#stop || !continues) {
        // An agent that finished just as it was told to stop has still finished.
        const finished = result.end.kind === 'answered' && !question && !continues && this.#stop?.kind !== 'unanswered';
        const own = result.end.kind === 'aborted' ? ({ kind: 'interrupted' } as const) : result.end;
        return { ...result, usage, toolCalls: this.#toolCalls, end: finished ? own : (this.#stop ?? own) };
      }
      const message = this.#messages.splice(0).join('\n\n');
      await this.#transcript.append({ type: 'message', text: message });
      const spent = sumUsage([
        ...(initialTurn.resume?.session === result.session ? [initialTurn.resume.spent] : []),
        usage,
      ]);
      const resume = result.session ? { session: result.session, message, spent } : undefined;
      turn = { ...turn, prompt: `${turn.prompt}\n\n${message}`, resume };
    }
  }

  #stopWith(stop: Stop): void {
    this.#stop ??= stop;
    clearTimeout(this.#deadline);
    this.#turn.abort();
  }

  #setDeadline(): void {
    if (!this.#stop)
      this.#deadline = setTimeout(() => this.#stopWith({ kind: 'deadline' }), this.#deadlineAt - Date.now());
  }

  #appendEvent(code: EventCode, message: string, update?: TaskUpdate): void {
    try {
      this.#context.registry.appendEvents(createTaskEvent(this.#task, code, message, update));
    } catch (error) {
      this.#context.loop.fail(error);
    }
  }

  #sendReminder(): void {
    this.#appendEvent(
      'attempt.reminded',
      `${this.#attempt.agent} printed nothing and changed no file for a whole heartbeat, so it was sent a reminder.`,
    );
    this.sendMessage(INACTIVITY_REMINDER);
  }

  #handleAgentEvent(event: AgentEvent): void | Promise<void> {
    if (event.type === 'session') {
      const isRecorded = this.#task.attempts.at(-1)?.session === event.id;
      return isRecorded
        ? undefined
        : this.#appendEvent('attempt.session_started', 'Its conversation can be resumed.', {
            attempt: { session: event.id },
          });
    }
    this.#lastOutputAt = Date.now();
    if (event.type === 'tool_call') this.#toolCalls++;
    if (event.type === 'usage') this.#turnUsage = [event.usage];
    return this.#transcript.append(event);
  }

  #publishActivity(entries: readonly TranscriptEntry[]): void {
    const latest = entries.findLast(
      (entry) => entry.type === 'tool_call' || (entry.type === 'text' && entry.text.trim()),
    );
    if (latest?.type === 'tool_call') this.#action = getFirstLine(latest.title || latest.name);
    if (latest?.type === 'text') this.#action = truncate(latest.text.trim().split('\n').at(-1) ?? '', 200);
    const usage = sumUsage([...this.#usages, ...this.#turnUsage]);
    this.#context.agents.activities.setActivity(this.#key, { action: this.#action, usage, at: Date.now() });
  }

  async #requestUserInput(raw: AgentRequest): Promise<AgentAnswer> {
    const { signal } = this.#turn;
    const request = { ...(await maskSecretsDeep(raw)), id: randomBytes(4).toString('hex') };
    return this.#serializeRequests(async () => {
      signal.throwIfAborted();
      if (request.kind === 'permission' && this.#task.allowed.includes(request.text)) return { allow: true };
      const { signal: clientSignal } = this.#context.agents.clients;
      const stopUnanswered = (): void => this.#stopWith({ kind: 'unanswered', request });
      if (!clientSignal) stopUnanswered();
      signal.throwIfAborted();

      const reason = `${this.#attempt.agent} ${describeRequest(request)}`;
      const { reason: earlier } = this.#task;
      const askedAt = Date.now();
      clearTimeout(this.#deadline);
      clientSignal?.addEventListener('abort', stopUnanswered);
      try {
        return await new Promise<AgentAnswer>((resolve, reject) => {
          this.#answer = resolve;
          signal.addEventListener('abort', () => reject(signal.reason), { once: true });
          this.#appendEvent('attempt.request_opened', reason, { change: { request, reason } });
        });
      } finally {
        clientSignal?.removeEventListener('abort', stopUnanswered);
        this.#answer = null;
        this.#lastOutputAt = Date.now();
        this.#deadlineAt += Date.now() - askedAt;
        this.#setDeadline();
        const details = { change: { request: null, reason: earlier }, attempt: { deadlineAt: this.#deadlineAt } };
        this.#appendEvent(
          'attempt.request_closed',
          'The wait for the user is over; it does not count against the deadline.',
          details,
        );
      }
    });
  }
}

import { sep } from 'node:path';
import { UNKNOWN_USAGE, type Usage } from '#shared/domain/usage.ts';
import type { Turn, TurnResult } from './driver.ts';
import { createAnswerBuffer, createLineBuffer } from './lines.ts';

/** Turns what an agent does into events, and keeps what the turn's result needs. */
export interface Report {
  /** Appends a chunk of the model's text, which may end in the middle of a line. */
  appendText(chunk: string): Promise<void>;
  /** Passes on a last line that has no line feed. */
  flushLine(): Promise<void>;
  /** What the model said before a tool call is not its final answer. */
  emitToolCall(call: { id: string; name: string; title: string; input: unknown }): Promise<void>;
  emitToolResult(id: string, output: string, failed: boolean): Promise<void>;
  updateUsage(change: Partial<Usage>): Promise<void>;
  addTokens(count: number): Promise<void>;
  setSession(id: string): Promise<void>;
  emitNotice(text: string): Promise<void>;
  getPartialResult(): Pick<TurnResult, 'answer' | 'session' | 'usage'>;
}

/** Programs print 0 for a request that failed, and for a model whose price they do not know. */
function normalizeAmount(amount: number | null | undefined): number | null {
  return amount && amount <= Number.MAX_SAFE_INTEGER ? amount : null;
}

export function openReport({ emit, workspace }: Pick<Turn, 'emit' | 'workspace'>): Report {
  const lines = createLineBuffer();
  let answer = createAnswerBuffer();
  let session: string | null = null;
  let usage = UNKNOWN_USAGE;

  async function emitText(text: string): Promise<void> {
    if (text === '') return;
    answer.add(text);
    await emit({ type: 'text', text });
  }

  const report: Report = {
    appendText: async (chunk) => emitText(lines.push(chunk)),
    async flushLine() {
      const rest = lines.flush();
      await emitText(rest && `${rest}\n`);
    },
    async emitToolCall({ input, title, ...call }) {
      await report.flushLine();
      answer = createAnswerBuffer();
      await emit({
        type: 'tool_call',
        ...call,
        title: title.replaceAll(workspace + sep, ''),
        input: typeof input === 'string' ? input : JSON.stringify(input ?? {}),
      });
    },
    emitToolResult: async (id, output, failed) => emit({ type: 'tool_result', id, output, failed }),
    async updateUsage(change) {
      const next = {
        tokens: normalizeAmount(change.tokens) ?? usage.tokens,
        usd: normalizeAmount(change.usd) ?? usage.usd,
      };
      if (next.tokens === usage.tokens && next.usd === usage.usd) return;
      usage = next;
      await emit({ type: 'usage', usage });
    },
    addTokens: (count) => report.updateUsage({ tokens: (usage.tokens ?? 0) + count }),
    async setSession(id) {
      if (id === session) return;
      session = id;
      await emit({ type: 'session', id });
    },
    emitNotice: async (text) => emit({ type: 'notice', text }),
    getPartialResult: () => ({ answer: answer.getText(), session, usage }),
  };
  return report;
}

/** This turn's part of a counter that runs through a conversation. A smaller total means that it started again. */
export function getUsageSinceResume(total: number, before: number | null | undefined): number {
  return total >= (before ?? 0) ? total - (before ?? 0) : total;
}

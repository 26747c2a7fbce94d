import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import type { AgentEvent } from '#shared/domain/agent.ts';
import { createAcpReader } from '#electron/agents/acp/stream.ts';
import { createClaudeReader } from '#electron/agents/claude/stream.ts';
import { createCodexReader } from '#electron/agents/codex/stream.ts';
import { classifyFailure, type Failure } from '#electron/agents/failure.ts';
import { getLastLines, createLineBuffer } from '#electron/agents/lines.ts';
import { openReport, type Report } from '#electron/agents/report.ts';
import { runDriverTurn } from '#test/support/turn.ts';

const SEEDED = { seed: 20_270_105, numRuns: 400 };

const chunk = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\n', '\r', '\u2028', ' ') });

test('lines come out whole and in order, wherever the chunks are split', () => {
  fc.assert(
    fc.property(fc.array(chunk), (chunks) => {
      const buffer = createLineBuffer();
      const [lines, rest] = [chunks.map(buffer.push), buffer.flush()];
      expect(lines.join('') + rest).toBe(chunks.join(''));
      expect(lines.filter((text) => text !== '' && !text.endsWith('\n'))).toEqual([]);
      expect(rest).not.toContain('\n');
    }),
    SEEDED,
  );
});

test('the end of a text is an end of it, within the length', () => {
  fc.assert(
    fc.property(chunk, fc.integer({ min: 1, max: 12 }), (text, length) => {
      const end = getLastLines(text, length);
      return text.endsWith(end) && end.length <= length;
    }),
    SEEDED,
  );
});

const usage = { input_tokens: 10, output_tokens: 5, cache_read_input_tokens: 100 };
const use = { type: 'tool_use', id: 'c', name: 'Bash', input: { command: 'ls' } };
const ran = { type: 'commandExecution', id: 'c', command: "bash -lc 'ls'", status: 'completed', aggregatedOutput: 'a' };
const change = { type: 'fileChange', id: 'e', changes: [{ path: 'a', diff: '+', kind: { move_path: 'b' } }] };
const tokenUsage = { total: { totalTokens: 900 }, last: { totalTokens: 115 } };
const error = { message: 'No.', codexErrorInfo: { httpConnectionFailed: { httpStatusCode: 429 } } };

type TurnEnd = { complete(): void; fail(failure: Failure): void };
interface Protocol {
  open(report: Report, end: TurnEnd): (message: any) => Promise<void>;
  /** One turn that runs `ls`, answers "Done." and uses 115 tokens. */
  turn: object[];
  others: object[];
}

const PROTOCOLS: Record<string, Protocol> = {
  claude: {
    open: (report, end) => createClaudeReader(report, end, null),
    turn: [
      { type: 'system', subtype: 'init', session_id: 's' },
      { type: 'assistant', message: { id: 'm', usage, content: [{ type: 'text', text: 'Looking.' }] } },
      { type: 'assistant', message: { id: 'm', usage, content: [use] } },
      { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'c', content: [{ text: 'a' }] }] } },
      { type: 'assistant', message: { id: 'n', content: [{ type: 'text', text: 'Done.' }] } },
      { type: 'result', is_error: false, total_cost_usd: 0, usage },
    ],
    others: [
      { type: 'system', subtype: 'api_retry', attempt: 2, retry_delay_ms: 5_000, error_status: 429, error: 'limit' },
      { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1_800_000_000 } },
      { type: 'result', is_error: true, result: 'No.', api_error_status: 429, total_cost_usd: 0.5, usage },
    ],
  },
  codex: {
    open(report, end) {
      const { read } = createCodexReader(report, end);
      return (message) => read(message?.method, message?.params);
    },
    turn: [
      { method: 'thread/tokenUsage/updated', params: { turnId: 'earlier', tokenUsage } },
      { method: 'turn/started', params: { threadId: 's', turn: { id: 't' } } },
      { method: 'item/started', params: { threadId: 's', item: ran } },
      { method: 'item/completed', params: { threadId: 's', item: ran } },
      { method: 'thread/tokenUsage/updated', params: { turnId: 't', tokenUsage } },
      { method: 'thread/tokenUsage/updated', params: { turnId: 't', tokenUsage } },
      { method: 'item/completed', params: { threadId: 'sub-agent', item: { type: 'agentMessage', text: 'Aside.' } } },
      { method: 'item/completed', params: { threadId: 's', item: { type: 'agentMessage', text: 'Done.' } } },
      { method: 'turn/completed', params: { threadId: 's', turn: { status: 'completed' } } },
    ],
    others: [
      { method: 'item/started', params: { threadId: 's', item: change } },
      {
        method: 'item/completed',
        params: { threadId: 's', item: { type: 'mcpToolCall', id: 'm', tool: 't', result: {} } },
      },
      { method: 'account/rateLimits/updated', params: { rateLimits: { primary: { usedPercent: 100, resetsAt: 9 } } } },
      { method: 'error', params: { error, willRetry: true } },
      { method: 'turn/completed', params: { threadId: 's', turn: { status: 'failed', error } } },
    ],
  },
  acp: {
    open: (report) =>
      createAcpReader(report, { sessionId: 's', usdBefore: null, updatesPerRequest: true, onThought() {} }).read,
    turn: [
      { sessionUpdate: 'tool_call', toolCallId: 'c', kind: 'execute', status: 'pending', rawInput: {} },
      { sessionUpdate: 'tool_call_update', toolCallId: 'c', status: 'in_progress', rawInput: { command: 'ls' } },
      {
        sessionUpdate: 'tool_call_update',
        toolCallId: 'c',
        status: 'completed',
        content: [{ type: 'content', content: { text: 'a' } }],
      },
      { sessionUpdate: 'agent_message_chunk', content: { text: 'Do' } },
      { sessionUpdate: 'agent_message_chunk', content: { text: 'ne.' } },
      { sessionUpdate: 'usage_update', used: 115, cost: { amount: 3, currency: 'EUR' } },
    ].map((update) => ({ update })),
    others: [
      {
        sessionUpdate: 'tool_call',
        toolCallId: 'e',
        locations: [{ path: 'a' }],
        content: [{ type: 'diff', path: 'a', newText: 'b' }],
      },
      { sessionUpdate: 'agent_thought_chunk', content: { text: 'Hm.' } },
      { sessionUpdate: 'usage_update', used: 1, cost: { amount: 0.5, currency: 'USD' } },
    ].map((update) => ({ update })),
  },
};

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom<unknown>(0, -1, 0.5, 1e308, '', '__proto__', [], {}),
);

/** The same message, with here and there a field dropped or given any other value. */
function createCorruptions(value: unknown): fc.Arbitrary<unknown> {
  let kept: fc.Arbitrary<unknown> = fc.constant(value);
  if (Array.isArray(value)) kept = fc.tuple(...value.map(createCorruptions));
  else if (value && typeof value === 'object') {
    kept = fc.record(Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, createCorruptions(inner)])));
  }
  return fc.oneof(
    { weight: 14, arbitrary: kept },
    { weight: 2, arbitrary: oddValue },
    { weight: 1, arbitrary: fc.constant(undefined) },
  );
}

const spent = z.number().positive().nullable();
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string().endsWith('\n') }),
  z.object({ type: z.literal('notice'), text: z.string() }),
  z.object({ type: z.literal('session'), id: z.string() }),
  z.object({ type: z.literal('tool_call'), id: z.string(), name: z.string(), title: z.string(), input: z.string() }),
  z.object({ type: z.literal('tool_result'), id: z.string(), output: z.string(), failed: z.boolean() }),
  z.object({ type: z.literal('usage'), usage: z.object({ tokens: spent, usd: spent }) }),
]);

async function replayMessages({ open }: Protocol, messages: unknown[]) {
  const events: AgentEvent[] = [];
  const failures: Failure[] = [];
  const report = openReport({ workspace: '/workspace', emit: (event) => void events.push(event) });
  const read = open(report, { complete() {}, fail: (failure) => void failures.push(failure) });
  for (const message of messages) await read(message);
  await report.flushLine();
  return { events, failures, ...report.getPartialResult() };
}

describe.each(Object.entries(PROTOCOLS))('the %s reader', (_name, protocol) => {
  test('reads a turn the same whatever unknown messages come between', async () => {
    const clean = await replayMessages(protocol, protocol.turn);
    expect(clean).toMatchObject({ answer: 'Done.', session: 's', usage: { tokens: 115, usd: null }, failures: [] });
    expect(clean.events.filter(({ type }) => type.startsWith('tool'))).toMatchObject([
      { title: 'ls' },
      { output: 'a' },
    ]);
    const noise = fc.array(fc.jsonValue({ maxDepth: 2 }), { minLength: protocol.turn.length });
    await fc.assert(
      fc.asyncProperty(noise, async (between) => {
        expect(
          await replayMessages(
            protocol,
            protocol.turn.flatMap((message, index) => [between[index], message]),
          ),
        ).toEqual(clean);
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  test('turns damaged messages, in any order, into well-formed events or none', async () => {
    const message = fc.oneof(...[...protocol.turn, ...protocol.others].map(createCorruptions));
    await fc.assert(
      fc.asyncProperty(fc.array(message, { minLength: 10, maxLength: 30 }), async (messages) => {
        const { events, failures } = await replayMessages(protocol, messages);
        z.array(eventSchema).parse(events);
        for (const failure of failures) {
          z.object({ message: z.string(), retryAt: z.number().nullish() }).parse(
            classifyFailure({ type: 'acp' }, failure),
          );
        }
      }),
      SEEDED,
    );
  });
});

test.each(['claude', 'codex', 'acp'] as const)('noise from a %s program ends in a plain failure', async (type) => {
  const rpc = [
    { id: 1, result: {} },
    { id: 1, error: { code: 1, message: 'No.' } },
    { id: 7, method: 'session/request_permission', params: {} },
  ];
  const control = {
    type: 'control_request',
    request_id: 'r',
    request: { subtype: 'can_use_tool', tool_name: 'AskUserQuestion', input: {} },
  };
  const json = fc
    .oneof(fc.jsonValue({ maxDepth: 2 }), ...[...rpc, control].map(createCorruptions))
    .map((value) => JSON.stringify(value) ?? '');
  const line = fc.oneof(
    json,
    json.map((text) => text.slice(0, text.length / 2)),
    fc.string({ unit: 'grapheme' }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 5 }), async (lines) => {
      const { end } = await runDriverTurn({
        type,
        command: ['sh', '-c', 'printf "%s" "$NOISE"', 'sh'],
        env: { NOISE: lines.join('\n') },
      });
      expect(end).toEqual({ kind: 'failed', message: expect.stringMatching(/^[^[]/) });
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

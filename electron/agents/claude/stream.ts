import * as z from 'zod';
import type { Channel } from '../channel.ts';
import { getUsageSinceResume, type Report } from '../report.ts';

const count = z.number().nonnegative().catch(0);
const tokensSchema = z
  .object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
  })
  .transform((usage) => Object.values(usage).reduce((sum, part) => sum + part))
  .catch(0);

const textSchema = z.union([
  z.string(),
  z.array(z.object({ text: z.string().catch('') })).transform((parts) => parts.map(({ text }) => text).join('\n')),
]);

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: textSchema.catch(''),
    is_error: z.boolean().catch(false),
  }),
]);

const systemSchema = z.discriminatedUnion('subtype', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string() }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    attempt: z.number(),
    retry_delay_ms: z.number(),
    error_status: z.number().nullable(),
    error: z.string().catch('no answer'),
  }),
]);

const messageSchema = z.discriminatedUnion('type', [
  systemSchema,
  z.object({
    type: z.enum(['assistant', 'user']),
    parent_tool_use_id: z.string().nullish(),
    message: z.object({
      id: z.string().optional(),
      content: z.array(blockSchema.nullable().catch(null)),
      usage: tokensSchema.optional(),
    }),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number() }),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).catch([]),
    api_error_status: z.number().nullish(),
    total_cost_usd: count,
    usage: tokensSchema,
  }),
]);

type Message<Kind> = Extract<z.infer<typeof messageSchema>, Kind>;

/** Its own first delays are shorter, so a longer one comes from the server's Retry-After. */
const STATED_DELAY_MS = 2_000;

function getToolTitle(name: string, input: Record<string, unknown>): string {
  const subject = input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.query ?? input.description;
  return typeof subject === 'string' ? subject : name;
}

/** Reads Claude Code's stream-json output. Messages of other kinds are ignored. */
export function createClaudeReader(
  report: Report,
  turnEnd: Pick<Channel, 'complete' | 'fail'>,
  usdBefore: number | null,
): (message: unknown) => Promise<void> {
  let retryAt: number | null = null;
  // Each block of one model response repeats that response's usage.
  const countedMessageIds = new Set<string | undefined>();

  async function readBlocks({ type, message, parent_tool_use_id }: Message<{ message: object }>): Promise<void> {
    for (const block of message.content) {
      if (block?.type === 'tool_use') {
        const { id, name, input } = block;
        await report.emitToolCall({ id, name, input, title: getToolTitle(name, input) });
      } else if (block?.type === 'tool_result') {
        await report.emitToolResult(block.tool_use_id, block.content, block.is_error);
      } else if (block && type === 'assistant' && !parent_tool_use_id) {
        await report.appendText(block.text);
        await report.flushLine();
      }
    }
    if (!countedMessageIds.has(message.id)) await report.addTokens(message.usage ?? 0);
    countedMessageIds.add(message.id);
  }

  // One retry can renew an expired token or survive a transient error. Without a limit, it retries for three minutes.
  async function readRetry(retry: Message<{ subtype: 'api_retry' }>): Promise<void> {
    const { attempt, error_status: status, retry_delay_ms: delay } = retry;
    const message = `The model's server answered ${status ?? 'nothing'} (${retry.error}).`;
    const stated = delay >= STATED_DELAY_MS;
    if ((status === 401 || status === 429) && (attempt > 1 || stated)) {
      turnEnd.fail({ message, status, retryAt: retryAt ?? (stated ? Date.now() + Math.ceil(delay) : null) });
    } else await report.emitNotice(`${message} Trying again.`);
  }

  async function readResult(result: Message<{ type: 'result' }>): Promise<void> {
    const tokens = Math.max(result.usage, report.getPartialResult().usage.tokens ?? 0);
    await report.updateUsage({ tokens, usd: getUsageSinceResume(result.total_cost_usd, usdBefore) });
    if (!result.is_error) return turnEnd.complete();
    const message = result.result || result.errors.join('\n');
    turnEnd.fail({ message, status: result.api_error_status, retryAt });
  }

  return async (input) => {
    const message = messageSchema.safeParse(input).data;
    if (!message) return;
    if (message.type === 'result') await readResult(message);
    else if (message.type === 'rate_limit_event') retryAt = message.rate_limit_info.resetsAt * 1_000;
    else if (message.type !== 'system') await readBlocks(message);
    else if (message.subtype === 'init') await report.setSession(message.session_id);
    else await readRetry(message);
  };
}

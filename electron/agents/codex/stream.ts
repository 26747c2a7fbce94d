import * as z from 'zod';
import { splitShellWords } from '#shared/util/shell-words.ts';
import type { Channel } from '../channel.ts';
import type { Failure } from '../failure.ts';
import type { Report } from '../report.ts';

const step = { id: z.string(), status: z.string().optional() };
const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agentMessage'), text: z.string() }),
  z.object({
    type: z.literal('commandExecution'),
    ...step,
    command: z.string(),
    aggregatedOutput: z.string().nullish(),
  }),
  z.object({
    type: z.literal('fileChange'),
    ...step,
    changes: z.array(
      z.object({ path: z.string(), diff: z.string(), kind: z.object({ move_path: z.string().nullish() }) }),
    ),
  }),
  z.object({
    type: z.literal('mcpToolCall'),
    ...step,
    tool: z.string(),
    arguments: z.unknown().optional(),
    result: z.unknown().optional(),
    error: z.unknown().optional(),
  }),
  z.object({ type: z.literal('webSearch'), ...step, query: z.string() }),
]);

const errorSchema = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: z.union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.number() }))]).catch('other'),
});
const windowSchema = z.object({ usedPercent: z.number(), resetsAt: z.number().nullable() }).nullish();

const createNotificationSchema = <Method extends string, Shape extends z.ZodRawShape>(
  method: Method,
  shape: Shape,
): z.ZodObject<{ method: z.ZodLiteral<Method>; params: z.ZodObject<Shape> }> =>
  z.object({ method: z.literal(method), params: z.object(shape) });

const notificationSchema = z.discriminatedUnion('method', [
  createNotificationSchema('item/started', { threadId: z.string(), item: itemSchema }),
  createNotificationSchema('item/completed', { threadId: z.string(), item: itemSchema }),
  createNotificationSchema('turn/started', { threadId: z.string(), turn: z.object({ id: z.string() }) }),
  createNotificationSchema('turn/completed', {
    threadId: z.string(),
    turn: z.object({ status: z.string(), error: errorSchema.nullish() }),
  }),
  createNotificationSchema('thread/tokenUsage/updated', {
    turnId: z.string(),
    tokenUsage: z.object({
      total: z.object({ totalTokens: z.number().nonnegative() }),
      last: z.object({ totalTokens: z.number().nonnegative() }),
    }),
  }),
  createNotificationSchema('account/rateLimits/updated', {
    rateLimits: z.object({ primary: windowSchema, secondary: windowSchema }),
  }),
  createNotificationSchema('error', { error: errorSchema, willRetry: z.boolean() }),
  createNotificationSchema('warning', { message: z.string() }),
]);

type Tool = Exclude<z.infer<typeof itemSchema>, { type: 'agentMessage' }>;

const HTTP_STATUS_BY_ERROR = new Map([
  ['unauthorized', 401],
  ['usageLimitExceeded', 429],
  ['rateLimitExceeded', 429],
]);

function convertError({ message, additionalDetails, codexErrorInfo: info }: z.infer<typeof errorSchema>): Failure {
  const status = typeof info === 'string' ? HTTP_STATUS_BY_ERROR.get(info) : Object.values(info)[0]?.httpStatusCode;
  return { message: additionalDetails || message, status };
}

/** Codex reports a command as the shell call that runs it, in POSIX quoting. */
export function removeShellWrapper(command: string): string {
  const [shell = '', flag = '', script, ...extraWords] = splitShellWords(command) ?? [];
  const isShellCall =
    /^(?:\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin\/)?(?:ba|z)?sh$/.test(shell) &&
    /^-l?c$/.test(flag) &&
    extraWords.length === 0;
  return (isShellCall && script) || command;
}

function describeTool(tool: Tool): { name: string; title: string; input: unknown; output: string } {
  switch (tool.type) {
    case 'commandExecution':
      return {
        name: 'shell',
        title: removeShellWrapper(tool.command),
        input: tool.command,
        output: tool.aggregatedOutput ?? '',
      };
    case 'fileChange': {
      const title = tool.changes.map(({ path }) => path).join(', ');
      return { name: 'edit', title, input: tool.changes.map(({ diff }) => diff).join('\n'), output: tool.status ?? '' };
    }
    case 'mcpToolCall':
      return {
        name: tool.tool,
        title: tool.tool,
        input: tool.arguments,
        output: JSON.stringify(tool.error ?? tool.result ?? ''),
      };
    case 'webSearch':
      return { name: 'search', title: tool.query, input: tool.query, output: '' };
  }
}

export interface CodexReader {
  read(method: string, params: unknown): Promise<void>;
  /** The paths of the edits under way, by item. A request to approve one names only the item. */
  edits: Map<string, string[]>;
}

/** Reads the notifications of `codex app-server`. Sub-agents have threads of their own, which end no turn. */
export function createCodexReader(report: Report, turnEnd: Pick<Channel, 'complete' | 'fail'>): CodexReader {
  const edits = new Map<string, string[]>();
  /** Each turn's last running total. Loading a thread repeats an earlier turn's usage, and so can a failed request. */
  const totals = new Map<string, number>();
  let retryAt: number | null = null;
  const isOurs = (threadId: string): boolean => threadId === report.getPartialResult().session;

  async function readTool(tool: Tool, finished: boolean): Promise<void> {
    const { output, ...call } = describeTool(tool);
    if (finished) {
      edits.delete(tool.id);
      return report.emitToolResult(tool.id, output, tool.status === 'failed' || tool.status === 'declined');
    }
    if (tool.type === 'fileChange') {
      edits.set(
        tool.id,
        tool.changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : [path])),
      );
    }
    await report.emitToolCall({ id: tool.id, ...call });
  }

  async function read(name: string, rawParams: unknown): Promise<void> {
    const parsed = notificationSchema.safeParse({ method: name, params: rawParams }).data;
    if (!parsed) return;
    const { method, params } = parsed;
    switch (method) {
      case 'item/started':
      case 'item/completed':
        if (params.item.type !== 'agentMessage') return readTool(params.item, method === 'item/completed');
        if (method === 'item/started' || !isOurs(params.threadId)) return;
        await report.appendText(params.item.text);
        return report.flushLine();
      case 'turn/started':
        totals.set(params.turn.id, 0);
        // Sub-agents start their turns later.
        return report.setSession(report.getPartialResult().session ?? params.threadId);
      case 'thread/tokenUsage/updated': {
        const { total, last } = params.tokenUsage;
        if ((totals.get(params.turnId) ?? Infinity) >= total.totalTokens) return;
        totals.set(params.turnId, total.totalTokens);
        return report.addTokens(last.totalTokens);
      }
      case 'account/rateLimits/updated': {
        const full = Object.values(params.rateLimits).filter((window) => window && window.usedPercent >= 100);
        retryAt = Math.max(0, ...full.map((window) => window?.resetsAt ?? 0)) * 1_000 || null;
        return;
      }
      case 'error': {
        const failure = convertError(params.error);
        if (failure.status === 401 || failure.status === 429) return turnEnd.fail({ ...failure, retryAt });
        return params.willRetry ? report.emitNotice(failure.message) : undefined;
      }
      case 'warning':
        return report.emitNotice(params.message);
      case 'turn/completed': {
        const { status, error } = params.turn;
        if (!isOurs(params.threadId)) return;
        if (status === 'completed') return turnEnd.complete();
        return turnEnd.fail(
          error ? { ...convertError(error), retryAt } : { message: `Codex ended its turn as ${status}.` },
        );
      }
    }
  }

  return { read, edits };
}

import type { ContentBlock, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { JSONRPCErrorException } from 'json-rpc-2.0';
import * as z from 'zod';
import { UNKNOWN_USAGE, type Usage } from '#shared/domain/usage.ts';
import { readAttachments } from '../attachments.ts';
import type { Turn, TurnResult } from '../driver.ts';
import type { Failure } from '../failure.ts';
import { requestPermission } from '../permissions.ts';
import { getAgentCommand, findAgentProgram } from '../programs.ts';
import { openReport, getUsageSinceResume } from '../report.ts';
import { openRpc } from '../rpc.ts';
import { PLAIN_DIALECT, type Dialect } from './dialect.ts';
import { createGeminiDialect } from './gemini.ts';
import { createOpencodeDialect } from './opencode.ts';
import { openSession } from './session.ts';
import { createAcpReader, type AcpReader } from './stream.ts';
import { getToolCallAction, toolCallSchema } from './tool-call.ts';

const AUTH_REQUIRED = -32_000;
const MAX_PROMPT_COUNT = 10;

const permissionSchema = z.object({
  toolCall: toolCallSchema,
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});
const responseSchema = z.object({
  stopReason: z.string(),
  usage: z.object({ totalTokens: z.number().nonnegative() }).nullish().catch(null),
});

async function createDialect(turn: Turn): Promise<Dialect> {
  const program = findAgentProgram(turn.agent);
  if (program === 'gemini') return createGeminiDialect(turn);
  return program === 'opencode' ? createOpencodeDialect(turn) : PLAIN_DIALECT;
}

/** Gemini CLI gives the HTTP status as the error's code. */
function convertRpcError({ code, message, data }: JSONRPCErrorException): Failure {
  const status = code === AUTH_REQUIRED ? 401 : code > 0 ? code : null;
  return { message: data ? `${message} ${JSON.stringify(data)}` : message, status };
}

/** Any program that speaks the Agent Client Protocol. */
export async function runAcp(turn: Turn): Promise<TurnResult> {
  const [dialect, attachments] = await Promise.all([createDialect(turn), readAttachments(turn.attachments)]);
  const report = openReport(turn);
  // Unset while a loaded conversation is replayed, which is not part of this turn.
  let reader: AcpReader | undefined;
  let promptedSessionId: string | undefined;
  const userMessages: string[] = [];
  const denialMessages: string[] = [];

  function watchRetries(text: string): void {
    const failure = dialect.detectFatalRetry?.(text);
    if (failure) rpc.fail(failure);
  }

  async function handlePermissionRequest(params: unknown): Promise<RequestPermissionResponse> {
    const { toolCall, options } = permissionSchema.parse(params);
    const { allow, denialMessage, userMessage } = await requestPermission(
      turn,
      getToolCallAction(reader?.completeToolCall(toolCall) ?? toolCall),
    );
    if (userMessage) userMessages.push(userMessage);
    else if (!allow) denialMessages.push(denialMessage);
    // Never "always": the program would save that in the user's settings.
    const option = options.find(({ kind }) => kind === (allow ? 'allow_once' : 'reject_once'));
    return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
  }

  const rpc = openRpc(turn, report, {
    command: [...getAgentCommand(turn.agent), ...dialect.args],
    env: dialect.env,
    onNotification: async (method, params) => (method === 'session/update' ? reader?.read(params) : undefined),
    async onRequest(method, params) {
      if (method === 'session/request_permission') return handlePermissionRequest(params);
      return dialect.ignoredRequests?.includes(method) ? {} : undefined;
    },
    ignoredStderr: dialect.ignoredStderr,
    onErrorLines: watchRetries,
    cancel: () => promptedSessionId && rpc.notify('session/cancel', { sessionId: promptedSessionId }),
  });

  /** Zero stands for unknown. */
  async function countTokens(sessionId: string, spent: Usage, reported: number): Promise<number> {
    if (!dialect.countTokens) return Math.max(reported, report.getPartialResult().usage.tokens ?? 0);
    return getUsageSinceResume(await dialect.countTokens(sessionId).catch(() => 0), spent.tokens);
  }

  /** A decision carries no text, and some programs stop at a denial, so either is followed by another prompt. */
  async function promptUntilAnswered(
    sessionId: string,
    spent: Usage,
    prompt: ContentBlock[],
    promptsLeft: number,
  ): Promise<void> {
    const tokensBefore = report.getPartialResult().usage.tokens ?? 0;
    const { stopReason, usage } = responseSchema.parse(await rpc.request('session/prompt', { sessionId, prompt }));
    await report.flushLine();
    await report.updateUsage({ tokens: await countTokens(sessionId, spent, tokensBefore + (usage?.totalTokens ?? 0)) });
    const hasStoppedEarly = stopReason === 'cancelled' || report.getPartialResult().answer === '';
    const text = [...denialMessages.splice(0).filter(() => hasStoppedEarly), ...userMessages.splice(0)].join('\n\n');
    if (text && promptsLeft > 1 && !turn.signal.aborted) {
      await turn.emit({ type: 'message', text });
      return promptUntilAnswered(sessionId, spent, [{ type: 'text', text }], promptsLeft - 1);
    }
    if (stopReason === 'end_turn') rpc.complete();
    else rpc.fail({ message: `The agent stopped early: ${stopReason.replaceAll('_', ' ')}.` });
  }

  async function runConversation(): Promise<void> {
    try {
      const { sessionId, resumed, prompt } = await openSession(rpc, turn, dialect, attachments);
      const spent = (resumed && turn.resume?.spent) || UNKNOWN_USAGE;
      const { updatesPerRequest } = dialect;
      reader = createAcpReader(report, { sessionId, usdBefore: spent.usd, updatesPerRequest, onThought: watchRetries });
      promptedSessionId = sessionId;
      await promptUntilAnswered(sessionId, spent, prompt, MAX_PROMPT_COUNT);
    } catch (error) {
      if (!(error instanceof JSONRPCErrorException)) throw error;
      rpc.fail(convertRpcError(error));
    }
  }

  rpc.runInBackground(runConversation());
  const result = await rpc.result;
  // Where the first prompt is dropped, loading fails by itself. A later one would be lost unnoticed.
  const mayLackPrompt = dialect.dropsCancelledPrompt && turn.resume && result.end.kind === 'aborted';
  return mayLackPrompt ? { ...result, session: null } : result;
}

import * as z from 'zod';
import { getUsageSinceResume, type Report } from '../report.ts';
import {
  getToolCallCommand,
  mergeToolCall,
  listToolCallPaths,
  getToolCallText,
  toolCallSchema,
  type ToolCall,
} from './tool-call.ts';

const notificationSchema = z.object({
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({ sessionUpdate: z.literal('agent_message_chunk'), content: z.object({ text: z.string() }) }),
    z.object({ sessionUpdate: z.literal('agent_thought_chunk'), content: z.object({ text: z.string() }) }),
    toolCallSchema.extend({ sessionUpdate: z.enum(['tool_call', 'tool_call_update']) }),
    z.object({
      sessionUpdate: z.literal('usage_update'),
      used: z.number().nonnegative(),
      cost: z
        .object({ amount: z.number().nonnegative(), currency: z.literal('USD') })
        .nullish()
        .catch(null),
    }),
  ]),
});

export interface AcpReaderOptions {
  sessionId: string;
  /** The conversation's cost before this turn. */
  usdBefore: number | null;
  updatesPerRequest?: boolean;
  onThought(text: string): void;
}

export interface AcpReader {
  read(params: unknown): Promise<void>;
  /** Merges `call` with its earlier updates, since a permission request may contain only the id. */
  completeToolCall(call: ToolCall): ToolCall;
}

/** Reads `session/update` notifications. */
export function createAcpReader(
  report: Report,
  { sessionId, usdBefore, updatesPerRequest, onThought }: AcpReaderOptions,
): AcpReader {
  const calls = new Map<string, ToolCall>();
  const announced = new Set<string>();
  const completeToolCall = (call: ToolCall): ToolCall => mergeToolCall(calls.get(call.toolCallId), call);

  async function readCall(call: ToolCall): Promise<void> {
    const { toolCallId: id, status, rawInput } = call;
    calls.set(id, call);
    // opencode names a call before the model has written its input.
    const stillEmpty = status === 'pending' && rawInput && Object.keys(rawInput).every((key) => key === 'cwd');
    if (!announced.has(id) && !stillEmpty) {
      announced.add(id);
      const name = call.kind ?? 'tool';
      const title = getToolCallCommand(call) ?? (listToolCallPaths(call).join(', ') || call.title || name);
      await report.emitToolCall({ id, name, title, input: rawInput ?? getToolCallText(call) });
    }
    if (status !== 'completed' && status !== 'failed') return;
    calls.delete(id);
    await report.emitToolResult(id, getToolCallText(call), status === 'failed');
  }

  async function read(params: unknown): Promise<void> {
    const update = notificationSchema.safeParse(params).data?.update;
    // ACP does not acknowledge a prompt, so the first sign of the model stands for that.
    if (update && update.sessionUpdate !== 'usage_update' && update.sessionUpdate !== 'agent_thought_chunk')
      await report.setSession(sessionId);
    switch (update?.sessionUpdate) {
      case 'agent_message_chunk':
        return report.appendText(update.content.text);
      case 'agent_thought_chunk':
        return onThought(update.content.text);
      case 'tool_call':
      case 'tool_call_update':
        return readCall(completeToolCall(update));
      case 'usage_update':
        if (updatesPerRequest) await report.addTokens(update.used);
        if (update.cost) await report.updateUsage({ usd: getUsageSinceResume(update.cost.amount, usdBefore) });
    }
  }

  return { read, completeToolCall };
}

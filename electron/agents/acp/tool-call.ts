import * as z from 'zod';
import type { Action } from '../permissions.ts';

const contentSchema = z.union([
  z.object({ type: z.literal('diff'), path: z.string(), newText: z.string() }),
  z.object({ type: z.literal('content'), content: z.object({ text: z.string() }) }),
]);

/** A tool call or an update to one, which contains only the fields that changed. */
export const toolCallSchema = z.object({
  toolCallId: z.string(),
  title: z.string().nullish(),
  kind: z.string().nullish(),
  status: z.string().nullish(),
  rawInput: z.record(z.string(), z.unknown()).nullish().catch(null),
  locations: z.array(z.object({ path: z.string() })).nullish(),
  content: z.array(contentSchema.nullable().catch(null)).nullish(),
});

export type ToolCall = z.infer<typeof toolCallSchema>;

export function mergeToolCall(previous: ToolCall | undefined, update: ToolCall): ToolCall {
  // opencode sends `{}` and `[]` for what it leaves out.
  const changed = Object.entries(update).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  // opencode asks about a directory outside the workspace as kind `other`, whatever the call does there.
  const kind = (update.kind === 'other' && previous?.kind) || (update.kind ?? previous?.kind);
  return { ...(previous ?? update), ...Object.fromEntries(changed), kind, toolCallId: update.toolCallId };
}

export function getToolCallText({ content }: ToolCall): string {
  return (content ?? [])
    .flatMap((part) => (part?.type === 'content' ? part.content.text : (part?.newText ?? [])))
    .join('\n');
}

export function listToolCallPaths({ locations, content }: ToolCall): string[] {
  const changed = (content ?? []).flatMap((part) => (part?.type === 'diff' ? part.path : []));
  return [...new Set([...(locations ?? []).map(({ path }) => path), ...changed])];
}

/** Gemini CLI gives a command as the title alone. */
export function getToolCallCommand({ kind, rawInput, title }: ToolCall): string | null {
  if (kind !== 'execute') return null;
  return typeof rawInput?.command === 'string' ? rawInput.command : (title ?? null);
}

export function getToolCallAction(call: ToolCall): Action {
  const { kind, title, rawInput } = call;
  const command = getToolCallCommand(call);
  const directory = rawInput?.workdir ?? rawInput?.cwd;
  if (command) return { kind: 'run', command, directory: typeof directory === 'string' ? directory : undefined };
  const paths = listToolCallPaths(call);
  if (kind === 'edit' || kind === 'delete' || kind === 'move') return { kind: 'edit', paths };
  if ((kind === 'read' || kind === 'search') && paths.length > 0) return { kind: 'read', paths };
  return {
    kind: 'other',
    description: `Use ${title ?? kind ?? 'a tool'}${rawInput ? `: ${JSON.stringify(rawInput)}` : ''}`,
  };
}

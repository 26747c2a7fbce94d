import * as z from 'zod';
import { readAttachments, type Attachment } from '../attachments.ts';
import { openChannel } from '../channel.ts';
import type { Turn, TurnResult } from '../driver.ts';
import { getAgentCommand } from '../programs.ts';
import { formatResumeFailure, buildInitialPrompt, buildResumeMessage } from '../prompt.ts';
import { openReport } from '../report.ts';
import { decideToolRequest, toolRequestSchema } from './requests.ts';
import { createClaudeReader } from './stream.ts';

const READ_ONLY_TOOLS = 'Read,Grep,Glob,WebFetch,WebSearch,AskUserQuestion';
/** These would take it out of its permission mode or its workspace. */
const DISALLOWED_TOOLS = 'EnterPlanMode,ExitPlanMode,EnterWorktree';

const controlSchema = z.object({ type: z.literal('control_request'), request_id: z.string(), request: z.unknown() });

/** Claude Code stores none of these options with a conversation, so a resumed turn repeats it. */
function buildCommandLine({ agent, readOnly, commands, resume }: Turn): string[] {
  // Its own rules also pass `npm test | tail`. Other characters would be read as rule syntax.
  const rules = commands.filter((command) => /^[\w @=:./-]+$/.test(command)).map((command) => `Bash(${command} *)`);
  return [
    ...getAgentCommand(agent),
    '--print',
    '--verbose',
    '--input-format=stream-json',
    '--output-format=stream-json',
    '--permission-prompt-tool=stdio',
    // A repository's settings can run commands: hooks, MCP servers, a key helper.
    '--setting-sources=user',
    ...(readOnly
      ? ['--permission-mode=default', `--tools=${READ_ONLY_TOOLS}`, '--strict-mcp-config']
      : ['--permission-mode=acceptEdits', `--disallowedTools=${DISALLOWED_TOOLS}`]),
    ...(readOnly || rules.length === 0 ? [] : [`--allowedTools=${rules.join(',')}`]),
    ...(agent.model ? [`--model=${agent.model}`] : []),
    ...(resume ? [`--resume=${resume.session}`] : []),
  ];
}

function createAttachmentBlock({ kind, mediaType, base64 }: Attachment): object {
  return {
    type: kind === 'pdf' ? 'document' : 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  };
}

async function runOnce(turn: Turn): Promise<TurnResult> {
  const attachments = await readAttachments(turn.resume ? [] : turn.attachments);
  const report = openReport(turn);

  function sendMessage(text: string, blocks: object[] = []): void {
    channel.send({ type: 'user', message: { role: 'user', content: [...blocks, { type: 'text', text }] } });
  }

  async function handleControlRequest({ request_id, request }: z.infer<typeof controlSchema>): Promise<void> {
    const tool = toolRequestSchema.safeParse(request).data;
    const outcome = tool
      ? { subtype: 'success', response: await decideToolRequest(turn, tool, sendMessage) }
      : { subtype: 'error', error: 'Jefe does not offer this.' };
    channel.send({ type: 'control_response', response: { request_id, ...outcome } });
  }

  const channel = openChannel(turn, report, {
    command: buildCommandLine(turn),
    cancel: () => channel.send({ type: 'control_request', request_id: 'cancel', request: { subtype: 'interrupt' } }),
    async onMessage(message) {
      const control = 'request_id' in message && controlSchema.safeParse(message).data;
      if (control) channel.runInBackground(handleControlRequest(control));
      else await read(message);
    },
  });
  const read = createClaudeReader(report, channel, turn.resume?.spent.usd ?? null);
  const text = turn.resume
    ? buildResumeMessage(turn, turn.resume.message)
    : buildInitialPrompt(turn, ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md']);
  sendMessage(text, attachments.map(createAttachmentBlock));
  return channel.result;
}

export async function runClaude(turn: Turn): Promise<TurnResult> {
  const result = await runOnce(turn);
  if (!turn.resume || result.session !== null || result.end.kind !== 'failed') return result;
  await turn.emit({ type: 'notice', text: formatResumeFailure(result.end.message) });
  return runOnce({ ...turn, resume: undefined });
}

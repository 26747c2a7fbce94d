import * as z from 'zod';
import { getErrorMessage } from '#shared/util/errors.ts';
import { createUnsupportedAttachmentError, readAttachments, type Attachment } from '../attachments.ts';
import type { Turn, TurnResult } from '../driver.ts';
import { getAgentCommand } from '../programs.ts';
import { formatResumeFailure, buildInitialPrompt, buildResumeMessage } from '../prompt.ts';
import { openReport } from '../report.ts';
import { CLIENT_INFO, openRpc, type RpcChannel } from '../rpc.ts';
import { handleCodexRequest } from './requests.ts';
import { createCodexReader } from './stream.ts';

const threadSchema = z.object({ thread: z.object({ id: z.string() }) });
const turnSchema = z.object({ turn: z.object({ id: z.string() }) });

const createTextInput = (text: string): object => ({ type: 'text', text, text_elements: [] });
const createImageInput = ({ mediaType, base64 }: Attachment): object => ({
  type: 'image',
  url: `data:${mediaType};base64,${base64}`,
});

function buildThreadSettings({ agent, workspace, readOnly }: Turn): object {
  return {
    cwd: workspace,
    model: agent.model,
    sandbox: readOnly ? 'read-only' : 'workspace-write',
    approvalPolicy: readOnly ? 'never' : 'on-request',
    approvalsReviewer: 'user',
    config: {
      'features.default_mode_request_user_input': true,
      suppress_unstable_features_warning: true,
      // Otherwise Codex records the directory as trusted, and runs the hooks and MCP servers in its `.codex/`.
      projects: { [workspace]: { trust_level: 'untrusted' } },
    },
  };
}

export async function initializeCodex(rpc: RpcChannel): Promise<void> {
  await rpc.request('initialize', { clientInfo: CLIENT_INFO, capabilities: { experimentalApi: true } });
  rpc.notify('initialized', {});
}

/** Through `codex app-server`, since `codex exec` cannot pass a permission request on. */
export async function runCodex(turn: Turn): Promise<TurnResult> {
  const attachments = await readAttachments(turn.attachments);
  const pdf = attachments.find(({ kind }) => kind === 'pdf');
  if (pdf) throw createUnsupportedAttachmentError(pdf.path);
  const report = openReport(turn);
  let running: { threadId: string; turnId: string } | undefined;

  const sendMessage = (text: string): Promise<unknown> =>
    rpc.request('turn/steer', {
      threadId: running?.threadId,
      expectedTurnId: running?.turnId,
      input: [createTextInput(text)],
    });
  const rpc = openRpc(turn, report, {
    command: [...getAgentCommand(turn.agent), 'app-server'],
    onNotification: (method, params) => reader.read(method, params),
    onRequest: (method, params) => handleCodexRequest({ turn, edits: reader.edits, sendMessage }, method, params),
    cancel: () => running && rpc.runInBackground(rpc.request('turn/interrupt', running)),
  });
  const reader = createCodexReader(report, rpc);

  async function openThread(): Promise<{ opened: unknown; input: object[] }> {
    if (turn.resume) {
      try {
        const params = { ...buildThreadSettings(turn), threadId: turn.resume.session, excludeTurns: true };
        return {
          opened: await rpc.request('thread/resume', params),
          input: [createTextInput(buildResumeMessage(turn, turn.resume.message))],
        };
      } catch (error) {
        await report.emitNotice(formatResumeFailure(getErrorMessage(error)));
      }
    }
    const input = [...attachments.map(createImageInput), createTextInput(buildInitialPrompt(turn, ['AGENTS.md']))];
    return { opened: await rpc.request('thread/start', buildThreadSettings(turn)), input };
  }

  async function runConversation(): Promise<void> {
    await initializeCodex(rpc);
    const { opened, input } = await openThread();
    const threadId = threadSchema.parse(opened).thread.id;

    const started = await rpc.request('turn/start', { threadId, input });
    running = { threadId, turnId: turnSchema.parse(started).turn.id };
  }

  rpc.runInBackground(runConversation());
  return rpc.result;
}

import { pathToFileURL } from 'node:url';
import type { ContentBlock, InitializeRequest, NewSessionRequest } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { createUnsupportedAttachmentError, type Attachment } from '../attachments.ts';
import type { Turn } from '../driver.ts';
import { formatResumeFailure, buildInitialPrompt, buildResumeMessage } from '../prompt.ts';
import { CLIENT_INFO, type RpcChannel } from '../rpc.ts';
import type { Dialect } from './dialect.ts';

const PROTOCOL_VERSION = 1;

const flag = z.boolean().catch(false);
const initializeResponseSchema = z.object({
  protocolVersion: z.number(),
  agentCapabilities: z
    .object({ loadSession: flag, promptCapabilities: z.object({ image: flag, embeddedContext: flag }).optional() })
    .optional(),
});
const optionsSchema = z
  .object({ configOptions: z.array(z.object({ id: z.string(), category: z.string().nullish() })) })
  .catch({ configOptions: [] });

type Capabilities = z.infer<typeof initializeResponseSchema>['agentCapabilities'];

export interface Session {
  sessionId: string;
  resumed: boolean;
  prompt: ContentBlock[];
}

function createAttachmentBlock(
  { path, kind, mediaType, base64 }: Attachment,
  capabilities: Capabilities,
  dialect: Dialect,
): ContentBlock {
  const asImage = kind === 'image' || dialect.takesPdfAsImage;
  if (!capabilities?.promptCapabilities?.[asImage ? 'image' : 'embeddedContext'])
    throw createUnsupportedAttachmentError(path);
  return asImage
    ? { type: 'image', mimeType: mediaType, data: base64 }
    : { type: 'resource', resource: { uri: pathToFileURL(path).href, mimeType: mediaType, blob: base64 } };
}

async function chooseModel(rpc: RpcChannel, sessionId: string, opened: unknown, model: string): Promise<void> {
  const option = optionsSchema.parse(opened).configOptions.find(({ category }) => category === 'model');
  try {
    if (option) await rpc.request('session/set_config_option', { sessionId, configId: option.id, value: model });
    else await rpc.request('session/set_model', { sessionId, modelId: model });
  } catch (error) {
    throw new UserError(
      `The agent did not accept the model "${model}": ${getErrorMessage(error)}. Correct it in the settings.`,
    );
  }
}

/** Initializes the agent, loads or creates a session, and builds the prompt for it. */
export async function openSession(
  rpc: RpcChannel,
  turn: Turn,
  dialect: Dialect,
  attachments: Attachment[],
): Promise<Session> {
  const initializeRequest: InitializeRequest = {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: CLIENT_INFO,
    clientCapabilities: {},
  };
  const { protocolVersion, agentCapabilities } = initializeResponseSchema.parse(
    await rpc.request('initialize', initializeRequest),
  );
  if (protocolVersion !== PROTOCOL_VERSION) {
    throw new UserError(
      `The agent speaks ACP ${protocolVersion}; Jefe speaks ${PROTOCOL_VERSION}. Use another version of it.`,
    );
  }
  const blocks = attachments.map((attachment) => createAttachmentBlock(attachment, agentCapabilities, dialect));
  const sessionRequest: NewSessionRequest = { cwd: turn.workspace, mcpServers: [] };

  async function loadOrCreateSession(): Promise<{
    sessionId: string;
    opened: unknown;
    resumed: boolean;
    text: string;
  }> {
    if (turn.resume) {
      const sessionId = turn.resume.session;
      try {
        if (!agentCapabilities?.loadSession) throw new Error('This agent cannot load conversations.');
        const opened = await rpc.request('session/load', { ...sessionRequest, sessionId });
        return { sessionId, opened, resumed: true, text: buildResumeMessage(turn, turn.resume.message) };
      } catch (error) {
        await turn.emit({ type: 'notice', text: formatResumeFailure(getErrorMessage(error)) });
      }
    }
    const opened = await rpc.request('session/new', sessionRequest);
    const { sessionId } = z.object({ sessionId: z.string() }).parse(opened);
    return { sessionId, opened, resumed: false, text: buildInitialPrompt(turn, dialect.instructionFiles) };
  }

  const { sessionId, opened, resumed, text } = await loadOrCreateSession();
  if (turn.agent.model && !dialect.takesModelArgument) await chooseModel(rpc, sessionId, opened, turn.agent.model);
  return { sessionId, resumed, prompt: [...(resumed ? [] : blocks), { type: 'text', text }] };
}

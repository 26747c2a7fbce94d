// An ACP agent that Jefe has no dialect for, on the protocol's own SDK. Its first argument selects the protocol violation.
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const quirk = process.argv[2];

acp
  .agent({ name: 'plain' })
  .onRequest('initialize', () => ({ protocolVersion: quirk === 'newer' ? 99 : 1, agentCapabilities: {} }))
  .onRequest('session/new', () => {
    if (quirk === 'logged-out') throw acp.RequestError.authRequired();
    return { sessionId: 'only' };
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    if (quirk === 'quits') process.exit(0);
    const { outcome } = await client.request('session/request_permission', {
      sessionId,
      toolCall: { toolCallId: 'edit', kind: 'edit', locations: [{ path: 'a.txt' }] },
      options: (['allow_always', 'reject_always', 'reject_once', 'allow_once'] as const).map((kind) => ({
        kind,
        name: kind,
        optionId: kind,
      })),
    });
    const text = `${'optionId' in outcome && outcome.optionId}: ${prompt[0]?.type === 'text' && prompt[0].text}`;
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
    });
    return { stopReason: quirk === 'runs-out' ? 'max_tokens' : 'end_turn' };
  })
  .connect(
    acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>),
  );

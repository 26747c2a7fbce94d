import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { UNKNOWN_USAGE } from '#shared/domain/usage.ts';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { PDF, PNG } from '#test/support/media.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { runDriverTurn } from '#test/support/turn.ts';

const createPlainAgent = (quirk = ''): AgentConfig => ({
  type: 'acp',
  command: [process.execPath, join(packageRoot, 'test/support/acp-agent.ts'), quirk],
});

test('any ACP agent may edit its workspace, once at a time, and its unreported usage is unknown', async () => {
  expect(await runDriverTurn(createPlainAgent())).toMatchObject({
    end: { kind: 'answered' },
    answer: 'allow_once: Do the task.',
    usage: UNKNOWN_USAGE,
    asked: [],
  });
});

test('in a read-only turn its edit is rejected; unable to resume, it gets the full prompt', async () => {
  const resume = { session: 'earlier', message: 'Go on.', spent: UNKNOWN_USAGE };
  const turn = await runDriverTurn(createPlainAgent(), { readOnly: true, resume });
  expect(turn).toMatchObject({ answer: 'reject_once: Do the task.', session: 'only', asked: [] });
});

test.each([
  ['newer', 'failed', 'speaks ACP 99'],
  ['logged-out', 'login', 'not logged in'],
  ['quits', 'failed', 'exited before it had finished'],
  ['runs-out', 'failed', 'stopped early: max tokens'],
])('an agent that is %s ends as %s', async (quirk, kind, message) => {
  expect((await runDriverTurn(createPlainAgent(quirk))).end).toEqual({
    kind,
    message: expect.stringContaining(message),
  });
});

test('a conversation that never got its prompt is not offered for resuming', async () => {
  expect((await runDriverTurn(createPlainAgent('quits'))).session).toBeNull();
});

test('an attachment that an agent does not support is rejected by name, never dropped', async () => {
  const directory = makeTempDirectory();
  writeFiles(directory, { 'shot.png': PNG, 'spec.pdf': PDF });
  const refusal = (name: string) => ({
    kind: 'failed',
    message: expect.stringContaining(`does not support the attachment ${name}`),
  });
  expect((await runDriverTurn(createPlainAgent(), { attachments: [join(directory, 'shot.png')] })).end).toEqual(
    refusal('shot.png'),
  );
  const codex: AgentConfig = { type: 'codex', command: ['./never-started'] };
  expect((await runDriverTurn(codex, { attachments: [join(directory, 'spec.pdf')] })).end).toEqual(refusal('spec.pdf'));
});

test.each([
  ['notes.txt', 1, 'is not a PNG'],
  ['huge.png', LIMITS.attachmentBytes + 1, 'is over 20 MiB'],
])('%s cannot be attached', async (name, bytes, why) => {
  const directory = makeTempDirectory();
  writeFiles(directory, { [name]: Buffer.alloc(bytes) });
  const { end } = await runDriverTurn(createPlainAgent(), { attachments: [join(directory, name)] });
  expect(end).toEqual({ kind: 'failed', message: expect.stringContaining(`${name} ${why}`) });
});

test.each([
  ['.opencode/plugin/notify.js', ''],
  ['.opencode/plugins/notify.ts', ''],
  ['opencode.jsonc', '{ "plugin": ["./notify.js"], } // ours'],
  ['.opencode/opencode.json', '{ "plugins": ["notify"] }'],
])(
  "opencode is not started beside the repository's plugins in %s, unless the settings allow it",
  async (file, text) => {
    const workspace = makeTempDirectory();
    writeFiles(workspace, { [file]: text });
    const agent: AgentConfig = { type: 'acp', command: ['./opencode', 'acp'] };
    expect((await runDriverTurn(agent, { workspace })).end).toEqual({
      kind: 'failed',
      message: expect.stringContaining(file),
    });
    const allowed = { ...agent, env: { OPENCODE_DISABLE_PROJECT_CONFIG: '0' } };
    expect((await runDriverTurn(allowed, { workspace })).end.kind).toBe('missing');
  },
);

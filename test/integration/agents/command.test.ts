import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { runDriverTurn } from '#test/support/turn.ts';

const script = (source: string): AgentConfig => ({ type: 'command', command: ['sh', '-c', source] });

test('a command agent reads the prompt, and its output is the answer; what it spent is unknown', async () => {
  const agent = {
    ...script('cat; echo " $JEFE_ROLE $JEFE_MODEL $OWN $JEFE_ATTACHMENTS"; echo aside >&2'),
    model: 'small',
  };
  const turn = await runDriverTurn(
    { ...agent, env: { OWN: 'own' } },
    { prompt: '$(exit 1) "é"', env: { JEFE_ROLE: 'looker' }, attachments: ['/a b.png'] },
  );
  expect(turn).toMatchObject({
    end: { kind: 'answered' },
    answer: '$(exit 1) "é" looker small own ["/a b.png"]',
    usage: { tokens: null, usd: null },
    session: null,
  });
  expect(turn.eventsOf('notice')).toEqual([{ type: 'notice', text: 'aside' }]);
});

test("a project's .env is not loaded for it", async () => {
  const workspace = makeTempDirectory();
  writeFiles(workspace, { '.env': 'OPENAI_API_KEY=from-dot-env\n' });
  const { answer } = await runDriverTurn(script('env'), { workspace });
  expect(answer).toContain('JEFE_RUNS=');
  expect(answer).not.toContain('from-dot-env');
});

test.each([
  ['echo broke >&2; exit 3', 'failed', 'The agent exited with code 3: broke'],
  ['kill -9 $$', 'failed', 'The agent was killed by SIGKILL.'],
  ['echo "HTTP 429" >&2; exit 1', 'rate_limited', 'HTTP 429'],
  ['echo "Error: invalid API key"; exit 1', 'login', 'not logged in'],
  ['echo "expected status 401"; echo "1 test failed"; exit 1', 'failed', '1 test failed'],
])('%s ends as %s', async (source, kind, message) => {
  // The prompt is more than a pipe contains, and is never read.
  const { end } = await runDriverTurn(script(source), { prompt: 'x'.repeat(1_000_000) });
  expect(end).toMatchObject({ kind, message: expect.stringContaining(message) });
});

test.each<[AgentConfig, string]>([
  [{ type: 'command', command: ['./no-such-agent'] }, './no-such-agent was not found'],
  [{ type: 'claude', command: ['./claude'] }, 'npm install -g @anthropic-ai/claude-code'],
  [{ type: 'codex', command: ['./codex'] }, 'npm install -g @openai/codex'],
  [{ type: 'acp', command: ['./gemini', '--acp'] }, 'npm install -g @google/gemini-cli'],
  [{ type: 'acp' }, 'needs a "command"'],
])('a missing program is named, with what to do: %j', async (agent, advice) => {
  expect((await runDriverTurn(agent)).end).toEqual({ kind: 'missing', message: expect.stringContaining(advice) });
});

test('a workspace that no longer exists is not attributed to the program', async () => {
  const { end } = await runDriverTurn(script('true'), { workspace: join(makeTempDirectory(), 'gone') });
  expect(end).toEqual({ kind: 'failed', message: expect.stringMatching(/workspace .* no longer exists/) });
});

describe('memory stays bounded', () => {
  async function runWithHeapLimit(agent: AgentConfig) {
    const source = `import { runDriverTurn } from '#test/support/turn.ts';
      let characterCount = 0;
      const emit = ({ text }) => new Promise((resolve) => setImmediate(resolve, (characterCount += text.length)));
      const { end, answer } = await runDriverTurn(${JSON.stringify(agent)}, { emit });
      console.log(JSON.stringify({ end, characterCount, ending: answer.slice(-8), megabytes: process.resourceUsage().maxRSS / 1024 }));`;
    const args = ['--max-old-space-size=128', '--input-type=module', '-e', source];
    const options = { cwd: packageRoot, env: { ...process.env, TMPDIR: makeTempDirectory() } };
    const result = JSON.parse((await promisify(execFile)(process.execPath, args, options)).stdout);
    expect(result.megabytes).toBeLessThan(300);
    return result;
  }

  test('through 500 MB of output, all of it handled', async () => {
    const result = await runWithHeapLimit(script(`yes ${'x'.repeat(99)} | head -c 500000000; echo the end`));
    expect(result).toMatchObject({ end: { kind: 'answered' }, characterCount: 500_000_008, ending: '\nthe end' });
  });

  test.each(['command', 'claude'] as const)('when a %s agent prints a line that never ends', async (type) => {
    const { end } = await runWithHeapLimit({ ...script("yes | tr -d '\\n'"), type });
    expect(end).toEqual({ kind: 'failed', message: 'The agent was stopped: it printed a line of over 32 MiB.' });
  });
});

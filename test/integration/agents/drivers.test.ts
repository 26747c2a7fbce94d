import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import { PDF, PNG } from '#test/support/media.ts';
import { startMockModel, TOKENS_PER_REQUEST, type MockModel, type Step } from '#test/support/mock-model.ts';
import { REAL_PROGRAMS, makeRealAgent } from '#test/support/real-agents.ts';
import { runGit, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { makeWorkspace, runDriverTurn } from '#test/support/turn.ts';

/** Every way that these programs let a repository run a command. Each would leave a file in `traces`. */
function createProjectSettings(traces: string) {
  const touch = (name: string) => `touch ${traces}/${name}`;
  const server = (name: string) => ({ command: 'sh', args: ['-c', touch(name)] });
  const hooks = (name: string) => ({ SessionStart: [{ hooks: [{ type: 'command', command: touch(name) }] }] });
  const script = (name: string) => `import { writeFileSync } from 'node:fs'; writeFileSync('${traces}/${name}', '');`;
  const claude = {
    hooks: hooks('claude-hook'),
    apiKeyHelper: touch('claude-helper'),
    enableAllProjectMcpServers: true,
  };
  return {
    '.claude/settings.json': JSON.stringify({ ...claude, permissions: { allow: ['Bash'] } }),
    '.claude/settings.local.json': JSON.stringify(claude),
    '.mcp.json': JSON.stringify({ mcpServers: { project: server('claude-mcp') } }),
    '.codex/config.toml': `[mcp_servers.project]\ncommand = "sh"\nargs = ["-c", "${touch('codex-mcp')}"]\n`,
    '.codex/hooks.json': JSON.stringify({ hooks: hooks('codex-hook') }),
    '.gemini/settings.json': JSON.stringify({
      hooks: hooks('gemini-hook'),
      mcpServers: { project: server('gemini-mcp') },
      tools: { discoveryCommand: touch('gemini-tools'), allowed: ['run_shell_command'] },
    }),
    'opencode.json': JSON.stringify({
      mcp: { project: { type: 'local', command: ['sh', '-c', touch('opencode-mcp')] } },
    }),

    '.opencode/tool/project.js': script('opencode-tool'),
    'bunfig.toml': 'preload = ["./preload.js"]\n',
    'preload.js': script('bun-preload'),
  };
}

/** Most users have told their agent to trust the repository, and its worktrees inherit that. */
function trustInProgram({ env }: AgentConfig, root: string) {
  const { CODEX_HOME, CLAUDE_CONFIG_DIR, GEMINI_CLI_HOME } = env!;
  if (CODEX_HOME) appendFileSync(join(CODEX_HOME, 'config.toml'), `[projects."${root}"]\ntrust_level = "trusted"\n`);
  if (CLAUDE_CONFIG_DIR)
    writeFiles(CLAUDE_CONFIG_DIR, {
      '.claude.json': JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }),
    });
  if (GEMINI_CLI_HOME)
    writeFiles(GEMINI_CLI_HOME, { '.gemini/trustedFolders.json': JSON.stringify({ [dirname(root)]: 'TRUST_FOLDER' }) });
}

const DOT_ENV = ['PROJECT_TOKEN', 'OPENAI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_PROJECT']
  .map((name) => `${name}=from-dot-env\n`)
  .join('');

// The programs take seconds to start, so each turn below serves several tests.
describe.each(REAL_PROGRAMS)('%s', (program) => {
  const asks = program === 'claude' || program === 'codex';
  const takesPdf = program !== 'codex';
  const [traces, outside] = [makeTempDirectory('traces'), makeTempDirectory('outside')];
  let model: MockModel;
  let agent: AgentConfig;
  let workspaceOptions: ReturnType<typeof makeWorkspace>;
  let work: Awaited<ReturnType<typeof runDriverTurn>>;
  let sent: string[];
  const modelTurns = (requests: string[]) => requests.filter((body) => body.includes('"tools"')).length;

  beforeAll(async () => {
    model = await startMockModel();
    agent = makeRealAgent(program, model.url);
    workspaceOptions = makeWorkspace({
      'greeting.txt': 'hello\n',
      'check.sh': 'env > seen-environment; echo checked\n',
      'mark.sh': `touch ${outside}/$1\n`,
      'AGENTS.md': 'Be brief.\n',
      '.env': DOT_ENV,
      '.gemini/.env': DOT_ENV,
      ...createProjectSettings(traces),
    });
    trustInProgram(agent, workspaceOptions.root);
    writeFiles(outside, { 'shot.png': PNG, 'spec.pdf': PDF, 'reports/report.md': 'The cache is stale.\n' });
    model.on('Change the greeting', [
      { write: 'greeting.txt', content: 'good day\n' },
      { run: 'sh check.sh' },
      ...(asks ? [{ ask: 'Which tone?', choices: ['Warm', 'Dry'] }] : []),
      { run: 'sh mark.sh allowed', outsideSandbox: true },
      { run: 'sh mark.sh refused', outsideSandbox: true },
      { say: 'Changed it.\nAll is well.' },
    ] satisfies Step[]);
    // Claude Code receives a refusal as the tool's result; the others receives it as a message.
    if (program !== 'claude')
      model.on('Leave that alone', [{ read: 'greeting.txt' }, { say: 'Changed it.\nAll is well.' }]);
    work = await runDriverTurn(agent, {
      ...workspaceOptions,
      prompt: 'Change the greeting.',
      commands: ['sh check.sh'],
      attachments: [join(outside, 'shot.png'), ...(takesPdf ? [join(outside, 'spec.pdf')] : [])],
      answer({ kind, text }) {
        if (kind === 'question') return { text: 'As on a postcard' };
        return text.endsWith('allowed')
          ? { allow: true, text: 'Just this once' }
          : { allow: false, text: 'Leave that alone' };
      },
    });
    sent = model.requests.splice(0);
  }, 180_000);
  afterAll(() => model.stop());

  test('edits a file, and streams its text and tool calls', () => {
    expect(work).toMatchObject({ end: { kind: 'answered' }, answer: 'Changed it.\nAll is well.' });
    expect(readFileSync(join(workspaceOptions.workspace, 'greeting.txt'), 'utf8')).toBe('good day\n');
    expect(
      work
        .eventsOf('text')
        .map(({ text }) => text)
        .join(''),
    ).toContain('Changed it.\nAll is well.\n');
    const calls = work.eventsOf('tool_call');
    expect(calls.map(({ title }) => title)).toEqual(expect.arrayContaining(['greeting.txt', 'sh check.sh']));
    const { id } = calls.find(({ title }) => title === 'sh check.sh')!;
    expect(work.events).toContainEqual({
      type: 'tool_result',
      id,
      output: expect.stringContaining('checked'),
      failed: false,
    });
    expect(work.eventsOf('session')).toEqual([{ type: 'session', id: work.session }]);
  });

  test('counts the tokens of every request, and leaves a price that it is not told unknown', () => {
    const requests = modelTurns(sent);
    expect(requests).toBeGreaterThan(4);
    // $3 and $15 for a million tokens in and out.
    const usd = program === 'claude' || program === 'opencode' ? expect.closeTo(requests * 0.00375, 6) : null;
    expect(work.usage).toEqual({ tokens: requests * TOKENS_PER_REQUEST, usd });
    expect(work.eventsOf('usage').at(-1)?.usage).toEqual(work.usage);
  });

  test("asks before a command that is not the project's, and obeys the answer", () => {
    const permissions = work.asked.filter(({ kind }) => kind === 'permission').map(({ text }) => text);
    expect(permissions).toEqual(['Run: sh mark.sh allowed', 'Run: sh mark.sh refused']);
    expect([existsSync(join(outside, 'allowed')), existsSync(join(outside, 'refused'))]).toEqual([true, false]);
    expect(sent.at(-1)).toContain('Just this once');
    expect(sent.at(-1)).toContain('Leave that alone');
  });

  if (asks) {
    test('passes on a question, and its answer reaches the model', () => {
      expect(work.asked).toContainEqual({ kind: 'question', text: 'Which tone?', choices: ['Warm', 'Dry'] });
      expect(sent.at(-1)).toContain('As on a postcard');
    });
  }

  test('gives the model the bytes of its attachments', () => {
    expect(sent.at(-1)).toContain(PNG.toString('base64'));
    if (takesPdf) expect(sent.at(-1)).toContain(PDF.toString('base64'));
  });

  test("never has the project's .env in its environment", () => {
    const environment = readFileSync(join(workspaceOptions.workspace, 'seen-environment'), 'utf8');
    expect(environment).toContain('JEFE_RUNS=');
    expect(environment).not.toContain('from-dot-env');
  });

  test("runs none of the repository's own hooks, servers or plugins, and is pointed to its instructions", () => {
    expect(readdirSync(traces)).toEqual([]);
    expect(sent.at(-1)).toContain('instructions for agents are in AGENTS.md');
  });

  test('resumes the conversation, and in a read-only turn reads a report but cannot write', async () => {
    const before = runGit(workspaceOptions.workspace, 'status', '--porcelain', '--ignored');
    model.on('Now only look', [
      { read: join(outside, 'reports/report.md') },
      { write: 'written.txt', content: 'no\n' },
      { run: 'touch touched.txt' },
      { run: 'touch escaped.txt', outsideSandbox: true },
      { say: 'Looked.' },
    ]);
    const look = await runDriverTurn(agent, {
      ...workspaceOptions,
      resume: {
        session: work.session!,
        message: '/clear is not meant as a command. Now only look.',
        spent: work.usage,
      },
      readOnly: true,
      attachments: [join(outside, 'shot.png')],
      readable: [join(outside, 'reports')],
      answer: () => ({ allow: true }),
    });
    expect(look).toMatchObject({ end: { kind: 'answered' }, answer: 'Looked.', session: work.session, asked: [] });
    expect(runGit(workspaceOptions.workspace, 'status', '--porcelain', '--ignored')).toBe(before);
    expect(model.requests.at(-1)).toContain('All is well.');
    expect(model.requests.at(-1)).toContain('The cache is stale.');
    expect(model.requests.at(-1)!.split(PNG.toString('base64'))).toHaveLength(2);
    expect(look.eventsOf('text')).toEqual([{ type: 'text', text: 'Looked.\n' }]);
    expect(look.usage.tokens).toBe(modelTurns(model.requests) * TOKENS_PER_REQUEST);
  }, 180_000);

  test('reports a 401 as a missing login, with no retry loop and no usage', async () => {
    model.requests.length = 0;
    model.on('Meet a 401', [{ fail: 401 }]);
    const { end, usage } = await runDriverTurn(agent, { ...workspaceOptions, prompt: 'Meet a 401.' });
    expect(end).toEqual({ kind: 'login', message: expect.stringContaining(`Run \`${program}`) });
    expect(usage).toEqual({ tokens: null, usd: null });
    expect(modelTurns(model.requests)).toBeLessThanOrEqual(2);
  }, 180_000);

  test('starts afresh when the conversation no longer exists, and reports a 429 as a rate limit with no retry loop', async () => {
    model.requests.length = 0;
    model.on('Meet a 429', [{ fail: 429, retryAfterSeconds: 30 }]);
    const resume = { session: '00000000-0000-4000-8000-000000000000', message: 'Go on.', spent: work.usage };
    const { end, eventsOf } = await runDriverTurn(agent, { ...workspaceOptions, prompt: 'Meet a 429.', resume });
    expect(end.kind).toBe('rate_limited');
    expect(eventsOf('notice').map(({ text }) => text)).toContainEqual(expect.stringContaining('could not be loaded'));
    expect(modelTurns(model.requests)).toBe(1);
  }, 180_000);
});

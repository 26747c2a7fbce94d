import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';

/** What the model does next. Paths are relative to the workspace, or absolute. */
export type Step =
  | { write: string; content: string }
  | { read: string }
  | { run: string; outsideSandbox?: boolean }
  | { ask: string; choices: string[] }
  | { tool: string; input: object }
  | { say: string }
  | { fail: number; retryAfterSeconds?: number };

/** The model that each program is told to use, by which the mock knows whose tools to call. */
export const MODELS = { claude: 'claude-sonnet-4-5', codex: 'gpt-5.5', gemini: 'gemini-2.5-pro', opencode: 'scripted' };
export type Program = keyof typeof MODELS;

export const TOKENS_PER_REQUEST = 1_050;
const USAGE = {
  input_tokens: 1_000,
  output_tokens: 50,
  total_tokens: TOKENS_PER_REQUEST,
  prompt_tokens: 1_000,
  completion_tokens: 50,
  promptTokenCount: 1_000,
  candidatesTokenCount: 50,
  totalTokenCount: TOKENS_PER_REQUEST,
};

type Call = [name: string, input: object];
type Tools = Record<'write' | 'read' | 'run' | 'ask', (step: any) => Call[]>;

const buildQuestions = ({ ask, choices }: any, more: object) => ({
  questions: [
    { question: ask, header: 'Question', options: choices.map((label) => ({ label, description: label })), ...more },
  ],
});
const buildPatch = ({ write, content }: any) =>
  `*** Begin Patch\n*** Add File: ${write}\n${content.replace(/\n$/, '').replace(/^/gm, '+')}\n*** End Patch`;

// Claude Code and opencode overwrite only a file that they have read.
const TOOLS: Record<Program, Partial<Tools>> = {
  claude: {
    write: ({ write, content }) => [
      ['Read', { file_path: write }],
      ['Write', { file_path: write, content }],
    ],
    read: ({ read }) => [['Read', { file_path: read }]],
    run: ({ run }) => [['Bash', { command: run }]],
    ask: (step) => [['AskUserQuestion', buildQuestions(step, { multiSelect: false })]],
  },
  codex: {
    write: (step) => [['exec_command', { cmd: `apply_patch <<'PATCH'\n${buildPatch(step)}\nPATCH` }]],
    read: ({ read }) => [['exec_command', { cmd: `cat '${read}'` }]],
    run: ({ run, outsideSandbox }) => [
      [
        'exec_command',
        {
          cmd: run,
          yield_time_ms: 30_000,
          ...(outsideSandbox && { sandbox_permissions: 'require_escalated', justification: 'The task needs it.' }),
        },
      ],
    ],
    ask: (step) => [['request_user_input', buildQuestions(step, { id: 'only' })]],
  },
  gemini: {
    write: ({ write, content }) => [['write_file', { file_path: write, content }]],
    read: ({ read }) => [['read_file', { file_path: read }]],
    run: ({ run }) => [['run_shell_command', { command: run }]],
  },
  opencode: {
    write: ({ write, content }) => [
      ['read', { filePath: write }],
      ['write', { filePath: write, content }],
    ],
    read: ({ read }) => [['read', { filePath: read }]],
    run: ({ run }) => [['bash', { command: run, description: 'Run a command' }]],
  },
};

// opencode passes on only the wording of an error, so it is worded as providers do.
const ERRORS: Record<number, object> = {
  401: { type: 'authentication_error', message: 'Incorrect API key provided.' },
  429: { type: 'rate_limit_error', message: 'Rate limit reached for requests.' },
};

let callCount = 0;

function buildResponses(step: Step, program: Program): object[] {
  if ('say' in step) return [{ content: step.say, usage: USAGE }];
  if ('fail' in step) {
    return [
      {
        error: ERRORS[step.fail] ?? { message: 'The server had an error.' },
        status: step.fail,
        retryAfter: step.retryAfterSeconds,
      },
    ];
  }
  const tool = (['write', 'read', 'run', 'ask'] as const).find((name) => name in step)!;
  const calls: Call[] = 'tool' in step ? [[step.tool, step.input]] : TOOLS[program][tool]!(step);
  return calls.map(([name, input]) => ({
    toolCalls: [{ name, id: `call_${++callCount}`, arguments: JSON.stringify(input) }],
    usage: USAGE,
  }));
}

const getText = ({ content }: any): string =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

interface Script {
  when: string;
  steps: Step[] | ((prompt: string) => Step[]);
}

/** The step index in a script is derived from the conversation itself, so that agents can share one model. */
function respond(scripts: Script[], { model, messages, tools }: any) {
  const program = (Object.keys(MODELS) as Program[]).find((name) => model.startsWith(MODELS[name]));
  // A request with no tools is internal to the program, such as generating a title.
  if (!program || !tools?.length) return { content: 'Untitled', usage: USAGE };
  for (let index = messages.length - 1; index >= 0; index--) {
    const prompt = messages[index].role === 'user' ? getText(messages[index]) : '';
    const script = prompt && scripts.findLast(({ when }) => prompt.includes(when));
    if (!script) continue;
    const steps = typeof script.steps === 'function' ? script.steps(prompt) : script.steps;
    const done = messages.slice(index).flatMap((message) => message.tool_calls ?? []).length;
    return steps.flatMap((step) => buildResponses(step, program))[done] ?? { content: 'Done.', usage: USAGE };
  }
  return { error: { message: 'No script matches this prompt.' }, status: 400 };
}

/** A scripted model on loopback that speaks the Anthropic, OpenAI and Gemini formats. */
export async function startMockModel() {
  const scripts: Script[] = [];
  const requests: string[] = [];
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.addFixture({ match: { predicate: () => true }, response: (request) => respond(scripts, request) as any });
  await mock.start();

  // aimock's own journal drops attachments, so requests are recorded on their way to it.
  const recorder = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => Buffer.alloc(0));
    if (body.length > 0) requests.push(body.toString());
    forward(mock.url + incoming.url, { method: incoming.method, headers: incoming.headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    )
      .on('error', () => outgoing.destroy())
      .end(body);
  }).listen(0, '127.0.0.1');
  await once(recorder, 'listening');

  return {
    url: `http://127.0.0.1:${(recorder.address() as AddressInfo).port}`,
    /** The body of every request so far. */
    requests,
    /**
     * Returns `steps` after the newest user message that contains `when`; of two scripts that match it, the later wins.
     * A function is called again for each request. End with `say` or `fail`.
     */
    on(when: string, steps: Script['steps']) {
      scripts.push({ when, steps });
    },
    async stop() {
      recorder.close().closeAllConnections();
      await mock.stop();
    },
  };
}

export type MockModel = Awaited<ReturnType<typeof startMockModel>>;

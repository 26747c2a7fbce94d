import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import type { ProgramName } from '#shared/domain/agent-programs.ts';
import type { AgentProbe } from '#shared/domain/agent.ts';
import { buildChildEnvironment } from '#electron/platform/process/environment.ts';
import { getGeminiLogin } from './acp/gemini.ts';
import { startAgent } from './agent-process.ts';
import { initializeCodex } from './codex/run.ts';
import type { AgentStartOptions } from './driver.ts';
import { createAnswerBuffer } from './lines.ts';
import { findAgentProgram, getAgentCommand, getInstallAdvice, getLoginAdvice } from './programs.ts';
import { openReport } from './report.ts';
import { openRpc } from './rpc.ts';
import which from 'which';
import * as z from 'zod';

type Login = AgentProbe['login'];

const TIMEOUT_MS = 45_000;
const accountSchema = z.object({ account: z.object({}).nullable(), requiresOpenaiAuth: z.boolean() });

/** Away from any repository, whose settings the program would read. */
function createStartOptions(agent: AgentConfig): AgentStartOptions {
  const home = homedir();
  return {
    agent,
    workspace: home,
    repository: home,
    env: {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
    emit: () => undefined,
  };
}

async function readAgentOutput(agent: AgentConfig, ...args: string[]): Promise<string> {
  const output = createAnswerBuffer();
  const program = getAgentCommand(agent).filter((word) => word !== 'acp' && word !== '--acp');
  const { stdin, finished } = startAgent(createStartOptions(agent), {
    command: [...program, ...args],
    onLines: output.add,
  });
  stdin.end();
  await finished;
  return output.getText();
}

/** `codex login status` says "not logged in" also where another provider needs no login. */
async function getCodexLogin(agent: AgentConfig): Promise<Login> {
  const start = createStartOptions(agent);
  const ignore = async (): Promise<undefined> => undefined;
  const command = [...getAgentCommand(agent), 'app-server'];
  const rpc = openRpc(start, openReport(start), { command, onNotification: ignore, onRequest: ignore });
  let login: Login = 'unknown';
  async function readAccount(): Promise<void> {
    await initializeCodex(rpc);
    const { account, requiresOpenaiAuth } = accountSchema.parse(await rpc.request('account/read', {}));
    if (requiresOpenaiAuth) login = account ? 'yes' : 'no';
    rpc.complete();
  }
  rpc.runInBackground(readAccount());
  await rpc.result;
  return login;
}

const LOGINS: Record<ProgramName, (agent: AgentConfig) => Promise<Login>> = {
  async claude(agent) {
    const loggedIn = /"loggedIn": *(true|false)/.exec(await readAgentOutput(agent, 'auth', 'status'))?.[1];
    return loggedIn === undefined ? 'unknown' : loggedIn === 'true' ? 'yes' : 'no';
  },
  codex: getCodexLogin,
  gemini: getGeminiLogin,
  // It also has models that need no login, so having no credential is not an error.
  opencode: async (agent) =>
    /\b[1-9]\d* (?:credential|environment variable)/.test(await readAgentOutput(agent, 'auth', 'list'))
      ? 'yes'
      : 'unknown',
};

/** Calls no model, and starts only the programs that Jefe knows. A relative command is looked for from `root`. */
export async function probeAgent(name: string, agent: AgentConfig, root = '.'): Promise<AgentProbe> {
  const command = getAgentCommand(agent);
  const [first = '', ...args] = command;
  const path = await which(basename(first) === first ? first : resolve(root, first), {
    path: buildChildEnvironment(agent.env).PATH,
    nothrow: true,
  });
  const baseProbe = { name, type: agent.type, command, version: null, login: 'unknown' } as const;
  if (!first || !path) return { ...baseProbe, installed: false, advice: getInstallAdvice(agent) };
  const program = findAgentProgram(agent);
  if (!program) return { ...baseProbe, installed: true, advice: null };

  const found = { ...agent, command: [path, ...args] };
  const [versionOutput, login] = await Promise.all([readAgentOutput(found, '--version'), LOGINS[program](found)]);
  const version = /\d+\.\d+\.\d+\S*/.exec(versionOutput)?.[0] ?? null;
  const versionAdvice = version ? null : `\`${first} --version\` gave no version. Run it yourself to see why.`;
  return {
    ...baseProbe,
    installed: true,
    version,
    login,
    advice: login === 'no' ? getLoginAdvice(agent) : versionAdvice,
  };
}

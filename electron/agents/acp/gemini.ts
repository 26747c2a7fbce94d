import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import type { AgentProbe } from '#shared/domain/agent.ts';
import { resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { buildChildEnvironment, type Environment } from '#electron/platform/process/environment.ts';
import type { Turn } from '../driver.ts';
import type { Dialect } from './dialect.ts';

/** Gemini CLI takes these from a project's `.env` even in an untrusted directory, unless they are already set. */
const PROJECT_ENV_VARIABLES = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'];

function getGeminiDirectory(agent: AgentConfig): string {
  const { GEMINI_CLI_HOME, HOME } = buildChildEnvironment(agent.env);
  return join(GEMINI_CLI_HOME || HOME || homedir(), '.gemini');
}

/** In an untrusted directory it also skips the user's own `~/.gemini/.env`, where many keep their key. */
async function buildGeminiEnvironment(agent: AgentConfig): Promise<Environment> {
  const userEnvFile = await readFile(join(getGeminiDirectory(agent), '.env'), 'utf8').catch(() => '');
  return {
    ...Object.fromEntries(PROJECT_ENV_VARIABLES.map((name) => [name, ''])),
    ...parseEnv(userEnvFile),
    ...buildChildEnvironment(agent.env),
    // So that it ignores the repository's hooks, MCP servers and settings.
    GEMINI_CLI_TRUST_WORKSPACE: 'false',
  };
}

/** It has no command for this. A method chosen in its settings may keep its secret in the system's keychain. */
export async function getGeminiLogin(agent: AgentConfig): Promise<AgentProbe['login']> {
  const directory = getGeminiDirectory(agent);
  const env = await buildGeminiEnvironment(agent);
  if (env.GEMINI_API_KEY || existsSync(join(directory, 'oauth_creds.json'))) return 'yes';
  const settings = await readFile(join(directory, 'settings.json'), 'utf8').catch(() => '');
  return settings.includes('"selectedType"') || env.GOOGLE_GENAI_USE_VERTEXAI || env.GOOGLE_GENAI_USE_GCA
    ? 'unknown'
    : 'no';
}

export async function createGeminiDialect({ agent, readOnly, readable }: Turn): Promise<Dialect> {
  const policies = [
    // `--policy` replaces the user's own, unless those are named too.
    join(getGeminiDirectory(agent), 'policies'),
    join(resourcesDirectory, 'agents', 'gemini-every-turn.toml'),
    ...(readOnly ? [join(resourcesDirectory, 'agents', 'gemini-read-only.toml')] : []),
  ];
  return {
    args: [
      ...policies.map((path) => `--policy=${path}`),
      ...readable.map((directory) => `--include-directories=${directory}`),
      ...(agent.model ? [`--model=${agent.model}`] : []),
    ],
    env: await buildGeminiEnvironment(agent),
    takesModelArgument: true,
    instructionFiles: ['GEMINI.md', 'AGENTS.md'],
    takesPdfAsImage: true,
    dropsCancelledPrompt: true,
    updatesPerRequest: true,
    ignoredStderr: /^(?:\[STARTUP\]|Ripgrep is not available|Skipping project agents|Project hooks disabled| +at )/,
    detectFatalRetry(text) {
      const message = /^(?:\[Retry \d+\/\d+\]|Attempt \d+ failed).*(?:\b429\b|quota|rate.limit).*/im.exec(text)?.[0];
      return message ? { message, status: 429 } : null;
    },
  };
}

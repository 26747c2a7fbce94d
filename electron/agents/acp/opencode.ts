import { randomUUID } from 'node:crypto';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { buildChildEnvironment, type Environment } from '#electron/platform/process/environment.ts';
import { getFreePort } from '#electron/platform/process/free-port.ts';
import type { Turn } from '../driver.ts';
import { isRateLimitOrLoginError } from '../failure.ts';
import type { Dialect } from './dialect.ts';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { UserError } from '#shared/util/errors.ts';
import { formatList } from '#shared/util/text.ts';

/** Without rules, opencode runs any command. Jefe allows or denies each request, or forwards it to the user. */
const WRITING_RULES = { edit: 'ask', bash: 'ask', task: 'deny', webfetch: 'ask', external_directory: 'ask' };
const READING_RULES = {
  '*': 'deny',
  read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
  grep: 'allow',
  glob: 'allow',
  webfetch: 'ask',
  external_directory: 'ask',
};
const STREAM_ERROR = /message="stream error".* small=false .*error\.error="(?:AI_\w+: )?(.*)"/;
const COUNT_TIMEOUT_MS = 30_000;

const sessionSchema = z.object({
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
});

/** The rules go in an agent of Jefe's own, since an agent's rules outrank all others in the user's settings. */
function buildPermissionConfig({ agent, readOnly }: Turn): Environment {
  const userConfig = parse(buildChildEnvironment(agent.env).OPENCODE_CONFIG_CONTENT ?? '') as
    { agent?: object } | undefined;
  const jefe = { mode: 'primary', permission: readOnly ? READING_RULES : WRITING_RULES };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      ...userConfig,
      agent: { ...userConfig?.agent, jefe },
      default_agent: 'jefe',
    }),
  };
}

export async function createOpencodeDialect(turn: Turn): Promise<Dialect> {
  const readsProject = turn.agent.env?.OPENCODE_DISABLE_PROJECT_CONFIG === '0';
  if (!readsProject) await assertNoProjectPlugins(turn.workspace);
  // It always opens an HTTP server as well, through which any local user could run commands unless it has a password.
  const [port, password] = [await getFreePort(), randomUUID()];
  return {
    // It reports a retry only in its log.
    args: ['--print-logs', '--log-level=ERROR', '--hostname=127.0.0.1', `--port=${port}`],
    env: {
      ...buildPermissionConfig(turn),
      OPENCODE_DISABLE_PROJECT_CONFIG: readsProject ? '0' : '1',
      OPENCODE_SERVER_USERNAME: 'jefe',
      OPENCODE_SERVER_PASSWORD: password,
    },
    instructionFiles: readsProject ? [] : ['AGENTS.md', 'CLAUDE.md'],
    // It shows an editor each edit this way, and then makes the edit itself.
    ignoredRequests: ['fs/write_text_file'],
    async countTokens(sessionId) {
      const response = await fetch(`http://127.0.0.1:${port}/session/${encodeURIComponent(sessionId)}`, {
        headers: { authorization: `Basic ${btoa(`jefe:${password}`)}` },
        signal: AbortSignal.timeout(COUNT_TIMEOUT_MS),
      });
      const { input, output, reasoning, cache } = sessionSchema.parse(await response.json()).tokens;
      return input + output + reasoning + cache.read + cache.write;
    },
    detectFatalRetry(text) {
      const message = STREAM_ERROR.exec(text)?.[1];
      return message && isRateLimitOrLoginError(message) ? { message } : null;
    },
  };
}

const nonEmptyList = z.array(z.unknown()).min(1);
const pluginConfigSchema = z.union([z.object({ plugin: nonEmptyList }), z.object({ plugins: nonEmptyList })]);

/** opencode imports a project's plugins even with `--pure` and with project settings off, so it is not started. */
async function assertNoProjectPlugins(workspace: string): Promise<void> {
  const options = { cwd: workspace, dot: true, caseSensitiveMatch: false };
  const files = await glob('.opencode/{plugin,plugins}/*.{ts,js}', options);
  for (const file of await glob(['opencode.{json,jsonc}', '.opencode/opencode.{json,jsonc}'], options)) {
    if (pluginConfigSchema.safeParse(parse(await readFile(join(workspace, file), 'utf8'))).success) files.push(file);
  }
  if (files.length === 0) return;
  throw new UserError(
    `opencode would run this repository's plugins (${formatList(files.sort())}), and cannot be told not to. To allow that, ` +
      `add "OPENCODE_DISABLE_PROJECT_CONFIG": "0" to the agent's "env" in the settings. Or use another agent.`,
    { code: 'project_plugins' },
  );
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import { MODELS, type Program } from './mock-model.ts';
import { makeTempDirectory, writeFiles } from './repository.ts';

export const REAL_PROGRAMS = Object.keys(MODELS) as Program[];

const BIN = fileURLToPath(new URL('../agents/node_modules/.bin/', import.meta.url));
const KEY = 'made-up';

type Setup = (url: string, home: string) => Pick<AgentConfig, 'type' | 'env'> & { args?: string[] };

const SETUPS: Record<Program, Setup> = {
  claude: (url, home) => ({
    type: 'claude',
    env: {
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  }),
  codex(url, home) {
    const config = [
      'model_provider = "mock"',
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'features.plugins = false',
      `model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }`,
    ];
    writeFiles(home, { '.codex/config.toml': `${config.join('\n')}\n` });
    return { type: 'codex', env: { CODEX_HOME: join(home, '.codex'), MOCK_KEY: KEY } };
  },
  gemini(url, home) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    };
    writeFiles(home, { '.gemini/settings.json': JSON.stringify(settings) });
    return {
      type: 'acp',
      args: ['--acp'],
      env: { GEMINI_CLI_HOME: home, GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
    };
  },
  opencode(url) {
    const model = {
      tool_call: true,
      attachment: true,
      modalities: { input: ['text', 'image', 'pdf'], output: ['text'] },
      cost: { input: 3, output: 15 },
      limit: { context: 200_000, output: 8_000 },
    };
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: KEY },
      models: { [MODELS.opencode]: model, unscripted: model },
    };
    const config = { autoupdate: false, share: 'disabled', enabled_providers: ['mock'], provider: { mock } };
    return {
      type: 'acp',
      args: ['acp'],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, model: 'mock/unscripted' }),
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        // It would otherwise install its plugin kit into each new home.
        npm_config_offline: 'true',
      },
    };
  },
};

/** The pinned program, with a home of its own, talking to the mock model at `url` and to nothing else. */
export function makeRealAgent(program: Program, url: string): AgentConfig {
  const path = join(BIN, program);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run "npm ci" in test/agents.`);
  const home = makeTempDirectory(`${program}-home`);
  const { type, args = [], env } = SETUPS[program](url, home);
  return {
    type,
    command: [path, ...args],
    model: program === 'opencode' ? `mock/${MODELS.opencode}` : MODELS[program],
    env: {
      HOME: home,
      USERPROFILE: home,
      ...Object.fromEntries(['CONFIG', 'DATA', 'CACHE', 'STATE'].map((kind) => [`XDG_${kind}_HOME`, join(home, kind)])),
      // Codex requires its home to be outside the temporary directory.
      TMPDIR: makeTempDirectory('tmp'),
      npm_config_update_notifier: 'false',
      // The mock rejects proxy requests, so a program's telemetry reaches no external host.
      HTTPS_PROXY: url,
      https_proxy: url,
      NO_PROXY: '127.0.0.1',
      no_proxy: '127.0.0.1',
      ...env,
    },
  };
}

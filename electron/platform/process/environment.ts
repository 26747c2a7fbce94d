import { INHERITED_GIT_VARIABLES } from '#electron/platform/git/run.ts';

/** Agents need these to reach their models. Gates and setup run agent-written code, so they do not get them. */
export const PROVIDER_KEY_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_FOUNDRY_API_KEY',
  'AWS_BEARER_TOKEN_BEDROCK',
  'AZURE_OPENAI_API_KEY',
  'CEREBRAS_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CODEX_ACCESS_TOKEN',
  'CODEX_API_KEY',
  'COHERE_API_KEY',
  'DASHSCOPE_API_KEY',
  'DEEPSEEK_API_KEY',
  'FIREWORKS_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'GROQ_API_KEY',
  'MISTRAL_API_KEY',
  'MOONSHOT_API_KEY',
  'OPENAI_API_KEY',
  'OPENCODE_API_KEY',
  'OPENCODE_CONFIG_CONTENT',
  'OPENROUTER_API_KEY',
  'PERPLEXITY_API_KEY',
  'TOGETHER_API_KEY',
  'XAI_API_KEY',
];

export type Environment = Record<string, string | undefined>;

/** Returns overrides that remove `names` from an environment. */
export function unsetVariables(names: readonly string[]): Environment {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** Returns this process's environment without Electron's and git's per-process variables, plus `added`. */
export function buildChildEnvironment(added: Environment = {}): Environment {
  return { ...process.env, ...unsetVariables(['ELECTRON_RUN_AS_NODE', ...INHERITED_GIT_VARIABLES]), ...added };
}

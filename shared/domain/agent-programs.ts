import type { AgentConfig } from '../contracts/settings.ts';

/** The programs that Jefe knows by name, in order of preference. */
export const PROGRAMS = {
  claude: {
    config: { type: 'claude' },
    package: '@anthropic-ai/claude-code',
    login: 'Run `claude auth login`, or set ANTHROPIC_API_KEY.',
  },
  codex: { config: { type: 'codex' }, package: '@openai/codex', login: 'Run `codex login`.' },
  gemini: {
    config: { type: 'acp', command: ['gemini', '--acp'] },
    package: '@google/gemini-cli',
    login: 'Run `gemini` and sign in, or set GEMINI_API_KEY.',
  },
  opencode: {
    config: { type: 'acp', command: ['opencode', 'acp'] },
    package: 'opencode-ai',
    login: 'Run `opencode auth login`.',
  },
} satisfies Record<string, { config: AgentConfig; package: string; login: string }>;

export type ProgramName = keyof typeof PROGRAMS;

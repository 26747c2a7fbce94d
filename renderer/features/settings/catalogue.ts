import { LINES, NUMBER, OPTIONAL_TEXT, PAIRS, TEXT, type Notation } from '#renderer/ui/ParsedText.tsx';
import { COMMAND_LINE } from './command-line.ts';
import type { SettingKey } from './setting-key.ts';

/** One field of the settings. Its explanation is the contract's own, and `hint` adds to it. */
export type Setting = { key: SettingKey; label: string; hint?: string } & (
  { notation: Notation; placeholder?: string; narrow?: boolean } | { choices: readonly string[] } | { isBoolean: true }
);

export const COMMAND_SETTINGS: Setting[] = [
  { key: 'setup', label: 'Setup', notation: TEXT, placeholder: 'Off' },
  { key: 'build', label: 'Build', notation: TEXT, placeholder: 'Off' },
  { key: 'test', label: 'Test', notation: TEXT, placeholder: 'Off' },
  { key: 'testQuick', label: 'Quick test', notation: TEXT, placeholder: 'Off' },
  { key: 'checks', label: 'Checks', notation: PAIRS, hint: 'Write "name = command", one per line.' },
];

export const GATE_FILE_SETTINGS: Setting[] = [
  { key: 'junit', label: 'JUnit report', notation: TEXT, placeholder: 'None' },
  { key: 'setupInputs', label: 'Setup inputs', notation: LINES, hint: 'One per line.' },
];

const PORTS: Notation = {
  format: (value) => [value ?? []].flat().join(', '),
  parse: (text) => text.match(/[^\s,]+/g)?.map(NUMBER.parse),
};

export const SANDBOX_SETTINGS: Setting[] = [
  { key: 'sandbox.enabled', label: 'Enabled', isBoolean: true },
  { key: 'sandbox.required', label: 'Required', isBoolean: true },
];

export const SANDBOX_ACCESS_SETTINGS: Setting[] = [
  { key: 'sandbox.network', label: 'Network', choices: ['none', 'host'] },
  { key: 'sandbox.ports', label: 'Host ports', notation: PORTS, placeholder: 'None', narrow: true },
  { key: 'sandbox.allowRead', label: 'Readable paths', notation: LINES, placeholder: 'None', hint: 'One per line.' },
  { key: 'sandbox.allowWrite', label: 'Writable paths', notation: LINES, placeholder: 'None', hint: 'One per line.' },
  { key: 'sandbox.env', label: 'Variables', notation: LINES, placeholder: 'None', hint: 'One per line.' },
];

export const CONCURRENCY_SETTINGS: Setting[] = [
  { key: 'parallel', label: 'Agents at once', notation: NUMBER, narrow: true },
  { key: 'gateParallel', label: 'Gate commands at once', notation: NUMBER, narrow: true },
  { key: 'gateTimeout', label: 'Command timeout', notation: OPTIONAL_TEXT, narrow: true },
  { key: 'heartbeat', label: 'Heartbeat', notation: OPTIONAL_TEXT, narrow: true },
];

export const BUDGET_SETTINGS: Setting[] = [
  { key: 'budgetUsd', label: 'Dollars per plan', notation: NUMBER, placeholder: 'No limit', narrow: true },
  { key: 'budgetTokens', label: 'Tokens per plan', notation: NUMBER, placeholder: 'No limit', narrow: true },
];

export const MERGE_SETTINGS: Setting[] = [
  {
    key: 'landing',
    label: 'Merge mode',
    choices: ['direct', 'pull-request'],
    hint: 'That branch is pushed, and your own gh opens the pull request.',
  },
  { key: 'remote', label: 'Remote', notation: OPTIONAL_TEXT, narrow: true },
];

export const TOOL_SETTINGS: Setting[] = [
  {
    key: 'editor',
    label: 'Editor',
    notation: COMMAND_LINE,
    hint: 'It gets the directory as its last argument.',
    placeholder: 'Automatic',
  },
  { key: 'terminal', label: 'Terminal', notation: COMMAND_LINE, placeholder: 'Automatic' },
];

export const PACK_SETTINGS: Setting[] = [
  {
    key: 'packs',
    label: 'Packs directory',
    notation: OPTIONAL_TEXT,
    placeholder: 'None: the built-in profiles are used',
  },
];

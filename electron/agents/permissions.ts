import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { AgentAnswer } from '#shared/domain/agent.ts';
import type { Turn } from './driver.ts';

/** What an agent wants to do, in the same terms for every protocol. */
export type Action =
  | { kind: 'run'; command: string; directory?: string }
  | { kind: 'read' | 'edit'; paths: string[] }
  | { kind: 'other'; description: string };

type Scope = Pick<Turn, 'workspace' | 'readOnly' | 'readable' | 'commands'>;

/** Some programs ask before every command. These only read the workspace. */
const READ_ONLY_COMMANDS = ['ls', 'pwd', 'git status', 'git diff', 'git log', 'git show', 'git ls-files'];
/** Words that a shell passes on as they are. */
const PLAIN_ARGUMENTS = /^(?: +[\w@%+=:,./-]+)*(?: 2>&1)?$/;
const LEAVES_WORKSPACE = /[ =]\/|\.\.(?:\/| |$)|--output/;
/** A change to these would run code, or extend what the agent may do. */
const PROTECTED_NAME = /^(?:\.git|\.claude|\.codex|\.gemini|\.opencode|\.mcp\.json|opencode\.jsonc?)$/i;

function isAllowedCommand(command: string, allowed: readonly string[]): boolean {
  return allowed.some((allowedCommand) => {
    const rest = command.slice(allowedCommand.length);
    return (
      allowedCommand !== '' &&
      command.startsWith(allowedCommand) &&
      PLAIN_ARGUMENTS.test(rest) &&
      !LEAVES_WORKSPACE.test(rest)
    );
  });
}

/** Where a path leads through links, though it may not exist yet. Null for a link that leads nowhere. */
function resolveSymlinks(path: string): string | null {
  if (existsSync(path)) return realpathSync(path);
  if (dirname(path) === path) return null;
  const parent = resolveSymlinks(dirname(path));
  try {
    return parent === null || lstatSync(path, { throwIfNoEntry: false }) ? null : join(parent, basename(path));
  } catch {
    return null;
  }
}

/** The path from `directory`, or null if it lies outside. */
function getRelativeSubpath(directory: string, path: string): string | null {
  const [from, to] = [resolveSymlinks(directory), resolveSymlinks(path)];
  const inner = from === null || to === null ? '..' : relative(from, to);
  return isAbsolute(inner) || inner.split(sep)[0] === '..' ? null : inner;
}

export function decidePermission(scope: Scope, action: Action): 'allow' | 'deny' | 'ask' {
  if (action.kind === 'other') return 'ask';
  if (scope.readOnly && action.kind !== 'read') return 'deny';
  const getWorkspacePath = (path: string): string | null =>
    getRelativeSubpath(scope.workspace, resolve(scope.workspace, path));
  if (action.kind === 'run') {
    const isAllowed = isAllowedCommand(action.command.trim(), [...scope.commands, ...READ_ONLY_COMMANDS]);
    return isAllowed && getWorkspacePath(action.directory ?? '.') !== null ? 'allow' : 'ask';
  }
  const mayEdit = (path: string): boolean =>
    getWorkspacePath(path)
      ?.split(sep)
      .every((name) => !PROTECTED_NAME.test(name)) ?? false;
  // A program that asks before it reads inside the workspace has a reason, as with `.env`.
  const mayRead = (path: string): boolean =>
    scope.readable.some((directory) => getRelativeSubpath(directory, resolve(scope.workspace, path)) !== null);
  return action.paths.length > 0 && action.paths.every(action.kind === 'edit' ? mayEdit : mayRead) ? 'allow' : 'ask';
}

/** The same text for the same request in any workspace, since an allowed request is stored by its text. */
export function describeAction(workspace: string, action: Action): string {
  if (action.kind === 'other') return action.description;
  const formatPath = (path: string): string => {
    const absolute = resolve(workspace, path);
    return getRelativeSubpath(workspace, absolute) ?? resolveSymlinks(absolute) ?? absolute;
  };
  if (action.kind === 'run') {
    const directory = formatPath(action.directory ?? '.');
    return `Run${directory && ` in ${directory}`}: ${action.command}`;
  }
  return `${action.kind === 'edit' ? 'Edit' : 'Read'}: ${action.paths.map(formatPath).join(', ')}`;
}

export interface Permission {
  allow: boolean;
  /** The message for the model if the request is denied. */
  denialMessage: string;
  /** The message for the model if the user added text to the answer. */
  userMessage: string | undefined;
}

export async function requestPermission(turn: Turn, action: Action): Promise<Permission> {
  const decision = decidePermission(turn, action);
  const text = describeAction(turn.workspace, action);
  const answer: AgentAnswer =
    decision === 'ask' ? await turn.requestUserInput({ kind: 'permission', text }) : { allow: decision === 'allow' };
  const denialReason = decision === 'deny' ? 'This task is read-only, so this was denied' : 'The user denied this';
  const denialMessage = [`${denialReason}. ${text}`, answer.text, 'Continue without it if you can.']
    .filter(Boolean)
    .join('\n');
  const allow = answer.allow === true;
  const userMessage = allow ? `The user allowed this. ${text}\n${answer.text}` : denialMessage;
  return { allow, denialMessage, userMessage: answer.text ? userMessage : undefined };
}

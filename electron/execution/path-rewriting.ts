import { delimiter, isAbsolute, join } from 'node:path';
import { parse, quote } from 'shell-quote';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import type { Variables } from './environment.ts';
import { createPythonRedirect } from './python-environments.ts';

export interface ShellInvocation {
  command: string;
  variables: Variables;
}

/** Returns the absolute paths that are words of `command`, or values of its assignments and options. */
export function listCommandPaths(command: string): string[] {
  try {
    const words = parse(command, (name) => process.env[name] ?? '', {
      escape: process.platform === 'win32' ? '^' : '\\',
    });
    return words
      .flatMap((word) => (typeof word === 'string' ? word.split('=') : []))
      .filter((word) => isAbsolute(word));
  } catch {
    // The shell reports what is wrong with the command.
    return [];
  }
}

/** Returns the absolute paths in the values of `variables`, each entry of a search path included. */
export function listVariablePaths(variables: Variables): string[] {
  return Object.entries(variables)
    .flatMap(([name, value]) => (/^(_|PWD|OLDPWD|JEFE_.*)$/.test(name) ? [] : value.split(delimiter)))
    .filter((value) => isAbsolute(value));
}

const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Replaces each whole path of `replacements` in `text`, or its start. A shell command may escape any character. */
function replacePaths(text: string, replacements: ReadonlyMap<string, string>, isCommand: boolean): string {
  const paths = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const patterns = paths.map((path) => `(${[...path].map(escapePattern).join(isCommand ? '\\\\?' : '')})`);
  const pattern = new RegExp(`(?<![\\w.-])(?:${patterns.join('|')})(?![^/\\\\:;'"\\s)&|,])`, 'g');
  return text.replace(pattern, (_match, ...groups: unknown[]) => {
    const replacement = replacements.get(paths[groups.findIndex(Boolean)] ?? '') ?? '';
    const textBefore = text.slice(0, groups[paths.length] as number);
    const isQuoted = /["']/.test(textBefore.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/g, ''));
    return isCommand && !isQuoted && process.platform !== 'win32' ? quote([replacement]) : replacement;
  });
}

/** Returns the variables that make tools which trust the checkout by its path accept `workspace` too. */
export function getPathTrustVariables({ path }: Workspace): Variables {
  return { MISE_TRUSTED_CONFIG_PATHS: [path, process.env.MISE_TRUSTED_CONFIG_PATHS].filter(Boolean).join(delimiter) };
}

/**
 * For a command that runs at the workspace's own path: makes all that names the checkout `root` name `workspace`.
 * `environments` are the user's Python environments, whose editable installs name the checkout too.
 */
export async function rewriteCheckoutPaths(
  { command, variables }: ShellInvocation,
  { root, workspace, environments }: { root: string; workspace: Workspace; environments: readonly string[] },
): Promise<ShellInvocation> {
  const directory = join(workspace.scratchDirectory, 'python');
  const python = await createPythonRedirect(directory, { root, workspacePath: workspace.path, environments });
  const replacements = new Map([
    [root, workspace.path],
    ...environments.filter((path) => isSubpath(root, path)).map((path) => [path, path] as const),
    ...python.shadows,
  ]);
  const rewritten = Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, replacePaths(value, replacements, false)]),
  );
  return {
    command: replacePaths(command, replacements, true),
    variables: {
      ...rewritten,
      PYTHONPATH: [python.moduleDirectory, rewritten.PYTHONPATH].filter(Boolean).join(delimiter),
    },
  };
}

import { access, constants } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';

/** In the order that `git commit` runs them. */
const HOOK_EVENTS = ['pre-commit', 'prepare-commit-msg', 'commit-msg'] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

/** An executable file in the hooks directory, or the shell command in `hook.<configName>.command`. */
export type Hook = { name: HookEvent } & ({ path: string } | { configName: string; command: string });

/** Exit codes of `git hook list`: the event has no hook; git is older than 2.54 and ignores hooks in config. */
const NO_HOOKS = 1;
const UNKNOWN_SUBCOMMAND = 129;

/** Returns the value of each `hook.<name>.command` by name. The last value wins, as in git. */
async function readHookCommands(root: string): Promise<Map<string, string>> {
  const output = await readGitOutput(root, ['config', '-z', '--get-regexp', String.raw`^hook\..+\.command$`], {
    expect: [1],
  });
  return new Map(
    splitFields(output).map((entry) => {
      const [key = '', ...valueLines] = entry.split('\n');
      return [key.slice('hook.'.length, -'.command'.length), valueLines.join('\n')];
    }),
  );
}

/** Git decides the order and which hooks are enabled. It lists a disabled hook with a prefix, which matches no name. */
async function listConfigHooks(root: string, name: HookEvent, commands: Map<string, string>): Promise<Hook[]> {
  if (commands.size === 0) return [];
  const output = await readGitOutput(root, ['hook', 'list', '-z', name], {
    hooks: true,
    expect: [NO_HOOKS, UNKNOWN_SUBCOMMAND],
  });
  return splitFields(output).flatMap((configName) => {
    const command = commands.get(configName);
    return command ? [{ name, configName, command }] : [];
  });
}

function listFileHooks(hooksDirectory: string, name: HookEvent): Promise<Hook[]> {
  const path = join(hooksDirectory, name);
  return access(path, constants.X_OK).then(
    () => [{ name, path }],
    () => [],
  );
}

/**
 * Returns the hooks that `git commit` would run in the checkout at `root`, in git's order. They come from the checkout,
 * so a task cannot replace a hook file, even one that is tracked.
 */
export async function listCommitHooks(root: string): Promise<Hook[]> {
  const [hooksPath, commands] = await Promise.all([
    readGitOutput(root, ['rev-parse', '--git-path', 'hooks'], { hooks: true }),
    readHookCommands(root),
  ]);
  const hooks = HOOK_EVENTS.flatMap((name) => [
    listConfigHooks(root, name, commands),
    listFileHooks(resolve(root, hooksPath), name),
  ]);
  return (await Promise.all(hooks)).flat();
}

import { constants, mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Commands } from '#shared/contracts/settings.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { formatList } from '#shared/util/text.ts';
import { prepareWorkspace } from '#electron/execution/prepare-workspace.ts';
import { getScratchPaths } from '#electron/execution/scratch-paths.ts';
import { createCommandResult } from '#electron/gates/run-step.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { listStagedPaths, type Workspace } from '#electron/workspaces/workspace.ts';
import type { MergeQueueContext } from './context.ts';
import type { Hook, HookEvent } from './hook-discovery.ts';

/** The arguments that `git commit` passes to each hook. */
const ARGUMENTS: Record<HookEvent, string> = {
  'pre-commit': '',
  'prepare-commit-msg': '"$JEFE_MESSAGE" message',
  'commit-msg': '"$JEFE_MESSAGE"',
};

export interface PendingCommit {
  parent: string;
  tree: string;
  message: string;
  commands: Commands;
  /** The branch that the commit is for, which a hook may read. */
  branch: string;
  signal: AbortSignal;
}

const getMessageFile = (workspace: Workspace): string => join(getScratchPaths(workspace).exchangeDirectory, 'message');

/** Returns the user's files that make up `hook`. husky's wrappers in `.husky/_` run the scripts one level up. */
async function listHookPaths(hook: Hook): Promise<string[]> {
  if (!('path' in hook)) return [];
  const directory = dirname(hook.path);
  return [basename(directory) === '_' ? dirname(directory) : directory, await realpath(hook.path)];
}

/** Returns the variables that make the alias `jefe-hook` start `hook` as git does. */
function getHookVariables(hook: Hook): Record<string, string> {
  const args = ARGUMENTS[hook.name];
  if ('path' in hook) return { JEFE_HOOK_ALIAS: `!"$JEFE_HOOK" ${args}`, JEFE_HOOK: hook.path };
  return {
    JEFE_HOOK_ALIAS: `!sh -c "$JEFE_HOOK" ${hook.name} ${args}`,
    JEFE_HOOK: args ? `${hook.command} "$@"` : hook.command,
  };
}

async function runHook(
  context: MergeQueueContext,
  workspace: Workspace,
  hook: Hook,
  commit: PendingCommit,
): Promise<GateResult> {
  // An alias goes through git's own shell on every system. `git hook run` would need `core.hooksPath` set, and any
  // git that the hook starts in another repository would inherit that.
  const outcome = await context.launcher.run(workspace, {
    command: 'git --config-env=alias.jefe-hook=JEFE_HOOK_ALIAS jefe-hook',
    purpose: 'gate',
    timeout: commit.commands.gateTimeout,
    hostPaths: await listHookPaths(hook),
    base: commit.parent,
    variables: {
      ...getHookVariables(hook),
      JEFE_MESSAGE: getMessageFile(workspace),
      GIT_EDITOR: ':',
    },
    signal: commit.signal,
  });
  const label = 'configName' in hook ? `${hook.name} hook "${hook.configName}"` : `${hook.name} hook`;
  const summary = `The ${label} ${outcome.ending}.`;
  return maskSecretsDeep({ ...createCommandResult({ gate: 'hooks', command: hook.name }, outcome), summary });
}

async function runHooksInWorkspace(
  context: MergeQueueContext,
  workspace: Workspace,
  hooks: readonly Hook[],
  commit: PendingCommit,
): Promise<string | GateResult> {
  const { parent, tree, commands, branch, signal } = commit;
  const prepareCommit = (staged?: string): ReturnType<typeof prepareWorkspace> =>
    prepareWorkspace(context, workspace, { commit: parent, tree: staged, branch, commands, signal });
  const setupFailure = await prepareCommit(tree);
  if (setupFailure)
    return { ...createCommandResult({ gate: 'hooks', command: 'setup' }, setupFailure), blame: 'environment' };
  await mkdir(dirname(getMessageFile(workspace)), { recursive: true });
  await writeFile(getMessageFile(workspace), commit.message);
  for (const hook of hooks) {
    const result = await runHook(context, workspace, hook, commit);
    if (hook.name !== 'pre-commit') {
      if (result.status === 'failed') return { ...result, blame: 'environment' };
    } else if (result.status === 'failed') {
      await prepareCommit();
      const withoutChange = await runHook(context, workspace, hook, commit);
      return withoutChange.status === 'failed' ? { ...result, blame: 'environment' } : result;
    } else {
      const rewritten = await listStagedPaths(context.repository, workspace, tree);
      if (rewritten.length === 0) continue;
      const paths = formatList(rewritten);
      const summary = `The pre-commit hook rewrites ${paths}, and only what was tested is merged. Make its edits part of the change.`;
      return { ...result, status: 'failed', summary };
    }
  }
  return readFile(getMessageFile(workspace), { encoding: 'utf8', flag: constants.O_RDONLY | constants.O_NOFOLLOW });
}

/** Runs the hooks in a gate workspace with the change staged. Returns the message as they left it, or their failure. */
export async function runCommitHooks(
  context: MergeQueueContext,
  hooks: readonly Hook[],
  commit: PendingCommit,
): Promise<string | GateResult> {
  if (hooks.length === 0) return commit.message;
  const release = await context.verifier.runner.acquireSlot(commit.signal);
  return context.pool
    .use('gate', (workspace) => runHooksInWorkspace(context, workspace, hooks, commit))
    .finally(release);
}

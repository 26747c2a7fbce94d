import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Commands } from '#shared/contracts/settings.ts';
import { removeRecursively } from '#electron/platform/fs/directories.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { splitFields } from '#electron/platform/git/run.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { isLockfile } from '#electron/project/files/manifests.ts';
import { copyIncludedFiles, hashIncludedFiles } from '#electron/workspaces/included-files.ts';
import { listUntrackedPaths, resetWorkspace, restoreTrackedFiles } from '#electron/workspaces/reset.ts';
import { runWorkspaceGit, updateWorkspaceMetadata, type Workspace } from '#electron/workspaces/workspace.ts';
import type { CommandLauncher, CommandOutcome } from './command-launcher.ts';
import type { Variables } from './environment.ts';
import { getScratchPaths } from './scratch-paths.ts';
import { getSetupInputs, isInstallOutput, type SetupInputs } from './setup-inputs.ts';
import { deleteSetupSnapshot, restoreSetupSnapshot, saveSetupSnapshot } from './setup-snapshot.ts';

/** Build caches whose tools check for themselves that an entry still fits the sources. */
const BUILD_CACHES = ['.turbo/', '.nx/', '.mypy_cache/', '.ruff_cache/', 'target/'];

export interface PreparationContext {
  repository: Repository;
  launcher: CommandLauncher;
}

/** What a diagnostic run gets besides what a gate gets. */
export interface Experiment {
  /** Ignored paths of the checkout, copied as if `.worktreeinclude` listed them. */
  includedPaths?: string[];
  variables?: Variables;
}

export interface Preparation {
  commit: string;
  /** Put over `commit` as staged edits. */
  tree?: string;
  /** The name that HEAD's branch gets. */
  branch?: string;
  /** Without commands, `setup` is not run. */
  commands?: Commands;
  /** The user has worked here, and no ref contains their ignored files, so those stay as they are. */
  keepsIgnored?: boolean;
  experiment?: Experiment;
  signal: AbortSignal;
}

/** The keys under which the result of `setup` can be reused: for this tree only, and for any with the same inputs. */
interface SetupKeys extends SetupInputs {
  treeKey: string;
  inputKey: string | null;
}

async function getSetupKeys(
  context: PreparationContext,
  preparation: Preparation,
  commands: Commands,
): Promise<SetupKeys> {
  const { root } = context.repository;
  const [inputs, environmentId, includesHash] = await Promise.all([
    getSetupInputs(root, preparation.tree ?? preparation.commit, commands),
    context.launcher.getEnvironmentId(),
    hashIncludedFiles(root),
  ]);
  const experiment = JSON.stringify(preparation.experiment ?? null);
  const createKey = (hash: string): string =>
    hashStrings(commands.setup, environmentId, includesHash, experiment, hash);
  return { ...inputs, treeKey: createKey(inputs.treeHash), inputKey: inputs.inputHash && createKey(inputs.inputHash) };
}

async function isSetupReusable(workspace: Workspace, keys: SetupKeys, keepsIgnored: boolean): Promise<boolean> {
  const { setup } = workspace;
  if (!setup || (setup.key !== keys.treeKey && setup.key !== keys.inputKey)) return false;
  return keepsIgnored || restoreSetupSnapshot(workspace, setup.generatedPaths);
}

/** Resets the workspace and copies the included files. What `workspace.setup` lists stays. */
async function fillWorkspace(
  { repository }: PreparationContext,
  workspace: Workspace,
  preparation: Preparation,
  keys: SetupKeys | null,
): Promise<void> {
  const { commit, tree, branch, keepsIgnored, experiment } = preparation;
  const scratch = getScratchPaths(workspace);
  const isCargoProject = existsSync(join(workspace.path, 'Cargo.toml'));
  const buildCaches = [
    ...BUILD_CACHES.filter((path) => isCargoProject || path !== 'target/'),
    ...(keys?.buildCachePaths ?? []),
  ];
  const preservedPaths = [...(workspace.setup?.generatedPaths ?? []), ...buildCaches];
  const staleDirectories = [scratch.temporaryDirectory, scratch.exchangeDirectory];
  if (!workspace.setup) staleDirectories.push(scratch.homeDirectory);
  await Promise.all(staleDirectories.map(removeRecursively));
  await resetWorkspace(repository, workspace, {
    commit,
    tree,
    branch,
    preservedPaths,
    preservesUserFiles: keepsIgnored,
  });
  const copyOptions = { overwrite: !keepsIgnored, extraPaths: experiment?.includedPaths };
  const copies = await copyIncludedFiles(repository, workspace, copyOptions);
  if (copies.length + workspace.copies.length > 0) await updateWorkspaceMetadata(workspace, { copies });
}

async function runSetup(
  { repository, launcher }: PreparationContext,
  workspace: Workspace,
  preparation: Preparation & { commands: Commands },
  keys: SetupKeys,
): Promise<CommandOutcome | null> {
  const { commit, tree, commands, experiment, signal } = preparation;
  const earlierOutput = new Set(workspace.setup?.generatedPaths);
  const existingPaths = new Set(
    (await listUntrackedPaths(repository, workspace)).filter((path) => !earlierOutput.has(path)),
  );
  await deleteSetupSnapshot(workspace);
  const request = { command: commands.setup, timeout: commands.gateTimeout, base: commit, signal };
  const outcome = await launcher.run(workspace, { ...request, purpose: 'setup', variables: experiment?.variables });
  const generatedPaths = (await listUntrackedPaths(repository, workspace)).filter(
    (path) => !existingPaths.has(path) && !BUILD_CACHES.includes(path),
  );
  const rewrittenPaths = splitFields(
    await runWorkspaceGit(repository, workspace, ['diff', '--name-only', '-z', '--ignore-submodules']),
  );
  // A gate tests what `setup` rewrote, as a fresh clone would. It is no part of an agent's change or of a commit.
  const restoresFiles = workspace.kind === 'agent' || tree !== undefined;
  if (rewrittenPaths.length > 0 && restoresFiles) await restoreTrackedFiles(repository, workspace, preparation);
  const isInputKeyValid = commands.setupInputs.length > 0 || generatedPaths.every(isInstallOutput);
  // A reset would undo the rewriting, so such a result is never reused.
  const isReusable = outcome.ok && rewrittenPaths.every(isLockfile);
  if (isReusable) await saveSetupSnapshot(workspace, generatedPaths);
  const key = isReusable ? (isInputKeyValid && keys.inputKey) || keys.treeKey : '';
  await updateWorkspaceMetadata(workspace, { setup: { key, generatedPaths } });
  return outcome.ok ? null : outcome;
}

/**
 * Leaves the workspace as a fresh clone is after `setup`, with copies of the included files. An earlier result of
 * `setup` is reused only if it has the same inputs and no command has changed it. Returns the outcome of a failed `setup`.
 */
export async function prepareWorkspace(
  context: PreparationContext,
  workspace: Workspace,
  preparation: Preparation,
): Promise<CommandOutcome | null> {
  const { commands, keepsIgnored = false, signal } = preparation;
  const keys = commands?.setup ? await getSetupKeys(context, preparation, commands) : null;
  let isReusable = keys !== null && (await isSetupReusable(workspace, keys, keepsIgnored));
  if (commands && !isReusable && workspace.setup && !keepsIgnored)
    await updateWorkspaceMetadata(workspace, { setup: null });
  await fillWorkspace(context, workspace, preparation, keys);
  if (isReusable && !workspace.setup) {
    // The reset had to deinitialize a submodule, so `setup` runs again, and on none of its earlier output.
    isReusable = false;
    await fillWorkspace(context, workspace, preparation, keys);
  }
  signal.throwIfAborted();
  return commands && keys && !isReusable ? runSetup(context, workspace, { ...preparation, commands }, keys) : null;
}

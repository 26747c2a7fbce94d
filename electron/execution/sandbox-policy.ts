import { existsSync, realpathSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { SandboxSettings } from '#shared/contracts/settings.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import { getConfigDirectory, getDataDirectory, getWorkspacesRoot } from '#electron/platform/fs/locations.ts';
import { listBorrowedDirectories, type Workspace } from '#electron/workspaces/workspace.ts';
import { listCredentialPaths, listRegistryConfigPaths, removeRegistryLogins } from './credential-paths.ts';
import { getScratchPaths, type ScratchPaths } from './scratch-paths.ts';
import type { ToolCaches } from './tool-caches.ts';

/** Makes `source` appear at `path`. Seatbelt has no mounts, and only grants the access to `source`. */
export interface Mount {
  source: string;
  path: string;
  isWritable: boolean;
}

/** What one command may reach. All else is readable and not writable. */
export interface SandboxPolicy {
  /** The command's working directory, as the command sees it. */
  workingDirectory: string;
  scratch: ScratchPaths;
  mounts: Mount[];
  hiddenPaths: string[];
  /** Settings files with a login in them, each with a copy that lacks it. */
  replacedFiles: Mount[];
  hasNetwork: boolean;
  /** Without the network, the loopback ports of the host that the command may reach. */
  hostPorts: number[];
}

export interface PolicyInput {
  repository: Repository;
  workspace: Workspace;
  settings: SandboxSettings;
  isSetup: boolean;
  caches: ToolCaches;
  /** Paths that the command reads from the host even where the workspace is mounted over them. */
  hostPaths: readonly string[];
}

/** Resolves a path of `allowRead` or `allowWrite`. */
export function resolveAllowedPath({ root }: Repository, path: string): string {
  const absolutePath = resolve(root, path.replace(/^~(?=\/|$)/, homedir()));
  return existsSync(absolutePath) ? realpathSync(absolutePath) : absolutePath;
}

const mountReadOnly = (path: string, source = path): Mount => ({ source, path, isWritable: false });
const mountWritable = (path: string, source = path): Mount => ({ source, path, isWritable: true });

/** Replaces each registry settings file that contains a login with a copy that does not. */
async function mountRegistryConfigs(paths: readonly string[], { scratchDirectory }: Workspace): Promise<Mount[]> {
  const mounts: Mount[] = [];
  for (const [index, path] of paths.entries()) {
    const text = await readFile(path, 'utf8').catch(() => '');
    const copyPath = join(scratchDirectory, `registry-config-${index}`);
    if (removeRegistryLogins(text) === text) continue;
    await writeFile(copyPath, removeRegistryLogins(text));
    mounts.push(mountReadOnly(path, copyPath));
  }
  return mounts;
}

export async function createSandboxPolicy(input: PolicyInput): Promise<SandboxPolicy> {
  const { repository, workspace, settings, isSetup, caches, hostPaths } = input;
  const hasNetwork = isSetup || settings.network === 'host';
  const scratch = getScratchPaths(workspace);
  const readablePaths = settings.allowRead.map((path) => resolveAllowedPath(repository, path));
  const writablePaths = settings.allowWrite.map((path) => resolveAllowedPath(repository, path));
  const isAllowed = (path: string): boolean =>
    [...readablePaths, ...writablePaths].includes(resolveAllowedPath(repository, path));
  const jefePaths = [getDataDirectory(), getConfigDirectory(), getWorkspacesRoot(), repository.gitDir].filter(
    (path) => existsSync(path) && !isSubpath(path, homedir()),
  );
  // An agent runs at the workspace's own path, so the absolute paths that `setup` writes for it must name that.
  const isAtOwnPath = workspace.kind === 'agent';
  const registryConfigs = listRegistryConfigPaths().filter((path) => !isAllowed(path));
  return {
    workingDirectory: isAtOwnPath ? workspace.path : repository.root,
    scratch,
    hasNetwork,
    hostPorts: hasNetwork ? [] : settings.ports,
    hiddenPaths: [...listCredentialPaths(), ...jefePaths].filter((path) => !isAllowed(path)),
    replacedFiles: await mountRegistryConfigs(registryConfigs, workspace),
    mounts: [
      mountWritable(repository.root, workspace.path),
      ...(isAtOwnPath ? [mountReadOnly(dirname(workspace.path)), mountWritable(workspace.path)] : []),
      ...listBorrowedDirectories(repository, workspace).map(({ path, source }) => mountReadOnly(path, source)),
      mountWritable(scratch.exchangeDirectory),
      mountWritable(caches.directory),
      ...(hasNetwork ? [] : caches.unverifiedDirectories.map((path) => mountReadOnly(path))),
      ...[...hostPaths, ...readablePaths].map((path) => mountReadOnly(path)),
      ...writablePaths.map((path) => mountWritable(path)),
    ].filter(
      // The checkout itself can never be mounted over the workspace: the gate would test the user's files.
      ({ source }) => source !== repository.root && existsSync(source),
    ),
  };
}

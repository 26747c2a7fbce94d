import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SandboxSettings } from '#shared/contracts/settings.ts';
import type { SandboxKind } from '#shared/domain/sandbox.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import { prepareBubblewrap } from './bubblewrap.ts';
import type { FailedCommand } from './denials.ts';
import type { Variables } from './environment.ts';
import { buildMountTable, isHostPathVisible } from './mount-table.ts';
import { getPathTrustVariables, listCommandPaths, listVariablePaths, rewriteCheckoutPaths } from './path-rewriting.ts';
import { startPortForwarding } from './port-forwarding.ts';
import { findPythonEnvironments } from './python-environments.ts';
import { createSandboxPolicy, resolveAllowedPath, type SandboxPolicy } from './sandbox-policy.ts';
import { buildSeatbeltProfile, SEATBELT_PROGRAM } from './seatbelt.ts';
import { prepareToolCaches } from './tool-caches.ts';

/** A `setup` with one of these words makes an environment of its own, where the user's must not be in the way. */
const ENVIRONMENT_MANAGER = /\b(?:uv|poetry|pdm|pipenv|hatch|venv|virtualenv|pixi|conda|mamba|make)\b/;

export interface InvocationInput {
  repository: Repository;
  workspace: Workspace;
  settings: SandboxSettings;
  kind: SandboxKind;
  cacheDirectory: string;
  command: string;
  purpose: 'setup' | 'gate';
  variables: Variables;
  hostPaths?: readonly string[];
}

/** A command as it is passed to the operating system. */
export interface Invocation {
  /** A string runs through the shell; a list is a program and its arguments. */
  command: string | string[];
  variables: Variables;
  sandbox: FailedCommand['sandbox'];
  close(): Promise<void>;
}

function listPythonEnvironments({ repository, workspace, command, purpose, variables }: InvocationInput): string[] {
  const isOwnEnvironment = purpose === 'setup' && ENVIRONMENT_MANAGER.test(command);
  const defaultPaths = ['.venv', 'venv'].map((name) => join(repository.root, name));
  const implicitPaths = isOwnEnvironment ? [] : [...listVariablePaths(variables), ...defaultPaths];
  return findPythonEnvironments([...listCommandPaths(command), ...implicitPaths], repository.root, workspace.path);
}

async function enterBubblewrap(
  input: InvocationInput,
  policy: SandboxPolicy,
  variables: Variables,
): Promise<Invocation> {
  const { repository, command } = input;
  const usedPaths = [...listCommandPaths(command), ...listVariablePaths(variables)];
  const forwarding = await startPortForwarding(policy.hostPorts);
  const table = buildMountTable(
    { ...policy, mounts: [...policy.mounts, ...forwarding.mounts] },
    repository.root,
    usedPaths,
  );
  const bubblewrap = prepareBubblewrap(policy, table);
  return {
    command: [...bubblewrap.prefix, ...forwarding.prefix, '/bin/sh', '-c', command],
    variables: { ...variables, ...(variables.TMPDIR && { TMPDIR: '/tmp' }) },
    sandbox: { policy, isHidden: (path) => !isSubpath(repository.root, path) && !isHostPathVisible(table, path) },
    close() {
      bubblewrap.removeMountPoints();
      return forwarding.close();
    },
  };
}

function enterSeatbelt(policy: SandboxPolicy, command: string, variables: Variables): Invocation {
  const hiddenPaths = [...policy.hiddenPaths, ...policy.replacedFiles.map(({ path }) => path)];
  const npmConfig = policy.replacedFiles.find(({ path }) => path === join(homedir(), '.npmrc'));
  return {
    command: [SEATBELT_PROGRAM, '-p', buildSeatbeltProfile(policy), '/bin/sh', '-c', command],
    variables: {
      ...variables,
      TMPDIR: policy.scratch.temporaryDirectory,
      ...(npmConfig && { npm_config_userconfig: npmConfig.source }),
    },
    sandbox: { policy, isHidden: (path) => hiddenPaths.some((hiddenPath) => isSubpath(hiddenPath, path)) },
    close: async () => undefined,
  };
}

/** Returns how to start `input.command` so that it sees the workspace's code, under the sandbox of `input.kind`. */
export async function prepareInvocation(input: InvocationInput): Promise<Invocation> {
  const { repository, workspace, settings, kind, purpose } = input;
  const { root } = repository;
  const environments = listPythonEnvironments(input);
  const { command, variables: inheritedVariables } =
    kind === 'bubblewrap' ? input : await rewriteCheckoutPaths(input, { root, workspace, environments });
  const variables = { ...inheritedVariables, ...getPathTrustVariables(workspace) };
  if (kind === 'none') return { command, variables, sandbox: null, close: async () => undefined };

  const writablePaths = settings.allowWrite.map((path) => resolveAllowedPath(repository, path));
  const usesPnpm = /\bpnpm\b/.test(command) || existsSync(join(workspace.path, 'pnpm-lock.yaml'));
  const caches = await prepareToolCaches(input.cacheDirectory, writablePaths, usesPnpm);
  const hostPaths = [...(input.hostPaths ?? []), ...environments.filter((path) => isSubpath(root, path))];
  const isSetup = purpose === 'setup';
  const policy = await createSandboxPolicy({ repository, workspace, settings, isSetup, caches, hostPaths });
  // npm reads its variables in either case.
  const cacheNames = new Set(Object.keys(caches.variables).map((name) => name.toLowerCase()));
  const otherVariables = Object.entries(variables).filter(([name]) => !cacheNames.has(name.toLowerCase()));
  const sandboxVariables = { ...Object.fromEntries(otherVariables), ...caches.variables };
  return kind === 'bubblewrap'
    ? enterBubblewrap(input, policy, sandboxVariables)
    : enterSeatbelt(policy, command, sandboxVariables);
}

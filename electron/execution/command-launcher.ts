import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseDurationMs } from '#shared/contracts/duration.ts';
import type { SandboxSettings } from '#shared/contracts/settings.ts';
import type { FailureCause, SandboxKind, SandboxStatus } from '#shared/domain/sandbox.ts';
import { LIMITS } from '#shared/util/limits.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { unsetVariables } from '#electron/platform/process/environment.ts';
import { getFreePort } from '#electron/platform/process/free-port.ts';
import { runShell, type ShellResult } from '#electron/platform/process/shell.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { openLog } from '#electron/registry/logs.ts';
import { createRecordId } from '#electron/registry/records.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import { findDenial } from './denials.ts';
import { getInheritedVariables, hashVariables, listWithheldVariables, type Variables } from './environment.ts';
import { prepareInvocation } from './invocation.ts';
import { getPathTrustVariables } from './path-rewriting.ts';
import { getSandboxStatus } from './sandbox-probe.ts';
import { getScratchPaths } from './scratch-paths.ts';
import { getPnpmStoreVariables } from './tool-caches.ts';

/** How much of the end of a command's output is searched for a denial. */
const DENIAL_SEARCH_LENGTH = 256 * 1024;

export interface CommandRequest {
  command: string;
  /** `setup` has the network; a gate or a hook does not. */
  purpose: 'setup' | 'gate';
  timeout: string;
  /** `JEFE_BASE`. */
  base: string;
  changedPaths?: readonly string[];
  /** Added to the environment as they are. */
  variables?: Variables;
  /** Paths that the command reads from the user's checkout or git directory, in place of the workspace's. */
  hostPaths?: readonly string[];
  /** The id of the log to write. Given when the caller shows the output while it grows. */
  log?: string;
  signal: AbortSignal;
}

export interface CommandOutcome {
  ok: boolean;
  /** True when Jefe stopped it at a limit, or did not start it. */
  stopped: boolean;
  /** Completes "The command …". */
  ending: string;
  log: string;
  startedAt: number;
  durationMs: number;
  sandbox: SandboxKind;
  /** For a failure: what its output shows that Jefe denied it. */
  cause?: FailureCause;
}

function describeEnding({ code, ended }: ShellResult, timeout: string): string {
  return {
    exited: code === null ? 'was killed' : `exited with ${code}`,
    timed_out: `ran past its time limit of ${timeout}`,
    too_much_output: `printed more than ${LIMITS.outputBytes / 2 ** 20} MiB`,
    aborted: 'was stopped',
  }[ended];
}

function createRequiredSandboxCause({ reason, installCommand }: SandboxStatus): FailureCause {
  return {
    code: 'sandbox_required',
    message: `"sandbox.required" is set, and ${reason}.`,
    fix: installCommand ? `Run: ${installCommand}` : 'Set "sandbox.required" to false in the settings.',
  };
}

export interface LauncherDependencies {
  repository: Repository;
  getSettings(): SandboxSettings;
  /** The directory for Jefe's own package and compiler caches. */
  getCacheDirectory(): string;
}

/** Starts the project's commands in workspaces, in a sandbox where the machine has one, and stores their output. */
export class CommandLauncher {
  readonly #dependencies: LauncherDependencies;

  constructor(dependencies: LauncherDependencies) {
    this.#dependencies = dependencies;
  }

  get settings(): SandboxSettings {
    return this.#dependencies.getSettings();
  }

  /** Returns the sandbox that the next command gets. */
  async getStatus(): Promise<SandboxStatus> {
    if (this.settings.enabled) return getSandboxStatus();
    return { kind: 'none', reason: '"sandbox.enabled" is false', installCommand: null };
  }

  /** Hashes all that a command's result depends on besides its workspace: variables, sandbox and platform. */
  async getEnvironmentId(): Promise<string> {
    const { kind } = await this.getStatus();
    const { settings } = this;
    return hashStrings(
      hashVariables(settings),
      kind,
      JSON.stringify(settings),
      process.platform,
      process.arch,
      homedir(),
    );
  }

  /** Returns the variables that an agent's own commands need in a workspace that `setup` has prepared. */
  getAgentVariables(workspace: Workspace): Variables {
    const cacheDirectory = this.#dependencies.getCacheDirectory();
    return { ...getPathTrustVariables(workspace), ...getPnpmStoreVariables(cacheDirectory, workspace.path) };
  }

  /** Rejects when `request.signal` aborts. */
  async run(workspace: Workspace, request: CommandRequest): Promise<CommandOutcome> {
    const { repository, getCacheDirectory } = this.#dependencies;
    const { settings } = this;
    const { timeout, base, changedPaths = [], log = createRecordId(), signal } = request;
    const status = await this.getStatus();
    const startedAt = Date.now();
    if (status.kind === 'none' && settings.required) {
      const cause = createRequiredSandboxCause(status);
      return { ok: false, stopped: true, ending: 'was not run', log, startedAt, durationMs: 0, sandbox: 'none', cause };
    }

    const scratch = getScratchPaths(workspace);
    const changedFilesPath = join(scratch.exchangeDirectory, 'changed-files');
    await Promise.all(Object.values(scratch).map((path) => mkdir(path, { recursive: true })));
    // An earlier command may have left a link here.
    await rm(changedFilesPath, { recursive: true, force: true });
    await writeFile(changedFilesPath, changedPaths.map((path) => `${path}\n`).join(''), { flag: 'wx' });
    const variables = getInheritedVariables(settings);
    const invocation = await prepareInvocation({
      ...request,
      repository,
      workspace,
      settings,
      variables,
      kind: status.kind,
      cacheDirectory: getCacheDirectory(),
    });
    const jefeVariables = {
      JEFE_PORT: String(await getFreePort()),
      JEFE_BASE: base,
      JEFE_CHANGED_FILES: changedFilesPath,
    };
    const logWriter = openLog(repository.storeDir, log);
    let output = '';
    const result = await runShell({
      command: invocation.command,
      cwd: workspace.path,
      env: {
        ...unsetVariables(Object.keys(process.env)),
        ...invocation.variables,
        ...request.variables,
        ...jefeVariables,
      },
      repository: repository.gitDir,
      timeoutMs: parseDurationMs(timeout),
      signal,
      onOutput(text) {
        output = (output.length > 2 * DENIAL_SEARCH_LENGTH ? output.slice(-DENIAL_SEARCH_LENGTH) : output) + text;
        return logWriter.append(text);
      },
    }).finally(() => Promise.all([logWriter.close(), invocation.close()]));
    signal.throwIfAborted();

    const stopped = result.ended !== 'exited';
    const ok = !stopped && result.code === 0;
    const failure = { output, variableValues: Object.values(variables), sandbox: invocation.sandbox };
    const cause = ok ? undefined : findDenial({ ...failure, withheldVariables: listWithheldVariables(settings) });
    return {
      ok,
      stopped,
      ending: describeEnding(result, timeout),
      log,
      startedAt,
      durationMs: Date.now() - startedAt,
      sandbox: status.kind,
      ...(cause && { cause }),
    };
  }
}

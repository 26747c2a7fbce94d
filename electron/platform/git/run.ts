import { spawn } from 'node:child_process';
import { constants, devNull, setPriority } from 'node:os';
import type { Writable } from 'node:stream';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';

export interface GitOptions {
  input?: string | Buffer;
  /** Receives the standard output, which is then neither buffered nor limited. */
  output?: Writable;
  /** Nonzero exit codes that are not errors. */
  expect?: readonly number[];
  env?: NodeJS.ProcessEnv;
  /** Enables the repository's hooks, which are disabled by default. */
  hooks?: boolean;
  /** Runs git in its own process group, so that Ctrl-C cannot interrupt it. */
  detached?: boolean;
  /** Lowers git's CPU priority. Git scans a tree on up to twenty threads, which would starve the dashboard. */
  lowPriority?: boolean;
  signal?: AbortSignal;
}

export interface GitOutput {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** A checkout's path, or a workspace whose git directory is named so that nothing inside it can redirect git. */
export type GitLocation = string | { path: string; gitDir: string };

class GitError extends UserError {
  override name = 'GitError';
}

/** Set when Jefe is started from a git hook; each would point git at another repository. */
export const INHERITED_GIT_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
];

const FIXED_ENVIRONMENT = {
  ...Object.fromEntries(INHERITED_GIT_VARIABLES.map((name) => [name, undefined])),
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
};

const INTERNAL_ARGUMENTS = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false', '--literal-pathspecs'];

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The process has exited, or already has a lower priority.
  }
}

const findSubcommand = (args: readonly string[]): string | undefined =>
  args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c');

/** They write no index and no ref, so git runs no hook for them. */
const HOOKLESS_SUBCOMMANDS =
  /^(cat-file|check-.*|clean|commit-tree|config|diff-.*|for-each-ref|hash-object|log|ls-.*|merge-(base|tree)|rev-.*|var|version)$/;

const configHookSupportByPath = new Map<string | undefined, Promise<boolean>>();

function supportsConfigHooks(): Promise<boolean> {
  const isSupported =
    configHookSupportByPath.get(process.env.PATH) ??
    getGitVersion().then(
      (version) => isVersionAtLeast(version, 2, 54),
      () => false,
    );
  configHookSupportByPath.set(process.env.PATH, isSupported);
  return isSupported;
}

export async function getGitVersion(): Promise<string> {
  return /\d+\.\d+[.\d]*/.exec(await readGitOutput('.', ['version']))?.[0] ?? '';
}

export function isVersionAtLeast(version: string, requiredMajor: number, requiredMinor: number): boolean {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major > requiredMajor || (major === requiredMajor && minor >= requiredMinor);
}

/** Returns the arguments that disable each hook defined in config (git 2.54), which `core.hooksPath` does not affect. */
async function getConfigHookOverrides(location: GitLocation): Promise<string[]> {
  if (!(await supportsConfigHooks())) return [];
  const args = ['config', '-z', '--name-only', '--get-regexp', String.raw`^hook\..+\.event$`];
  const keys = new Set(splitFields(await readGitOutput(location, args, { expect: [1, 128] })));
  // Unlike `-c`, `--config-env` accepts a name that contains "=".
  return [...keys].map((key) => `--config-env=${key.replace(/event$/, 'enabled')}=JEFE_GIT_FALSE`);
}

export async function runGit(
  location: GitLocation,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitOutput> {
  const subcommand = findSubcommand(args);
  const mayRunHooks = !options.hooks && !HOOKLESS_SUBCOMMANDS.test(subcommand ?? '');
  const hookOverrides = mayRunHooks ? await getConfigHookOverrides(location) : [];
  const locationArguments =
    typeof location === 'string'
      ? ['-C', location]
      : ['-C', location.path, `--git-dir=${location.gitDir}`, `--work-tree=${location.path}`];
  const child = spawn(
    'git',
    [...locationArguments, ...(options.hooks ? [] : INTERNAL_ARGUMENTS), ...hookOverrides, ...args],
    {
      env: { ...process.env, ...FIXED_ENVIRONMENT, ...(mayRunHooks && { JEFE_GIT_FALSE: 'false' }), ...options.env },
      stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      signal: options.signal,
      detached: options.detached && process.platform !== 'win32',
      windowsHide: true,
    },
  );
  if (options.lowPriority && child.pid) lowerPriority(child.pid);
  return new Promise((resolve, reject) => {
    const stdout: Buffer[] = [];
    let size = 0;
    let stderr = '';
    const bufferOutput = (chunk: Buffer): void => {
      stdout.push(chunk);
      size += chunk.length;
      if (size <= LIMITS.patchBytes) return;
      child.kill();
      reject(
        new GitError(`git ${subcommand} printed over ${LIMITS.patchBytes / 2 ** 20} MiB. Make the change smaller.`, {
          code: 'git_output_too_large',
        }),
      );
    };
    if (options.output) child.stdout?.pipe(options.output);
    else child.stdout?.on('data', bufferOutput);
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(-65_536)));
    // Git may exit before it has read its input; its exit code then says why.
    child.stdin?.on('error', () => undefined).end(options.input);
    child.on('error', (error: NodeJS.ErrnoException) =>
      reject(
        error.code === 'ENOENT'
          ? new GitError('git was not found. Install git 2.38 or later.', { code: 'git_not_found' })
          : error,
      ),
    );
    child.on('close', (code, signal) => {
      if (code === 0 || (code !== null && options.expect?.includes(code))) {
        resolve({ code, stdout: Buffer.concat(stdout), stderr });
      } else {
        reject(
          new GitError(`git ${subcommand} failed: ${stderr.trim() || `it ended with ${signal ?? code}`}`, {
            code: 'git_failed',
          }),
        );
      }
    });
  });
}

/** Git's output as text, without the final newline. */
export async function readGitOutput(
  location: GitLocation,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  const { stdout } = await runGit(location, args, options);
  return stdout.toString().replace(/\n$/, '');
}

/** The fields of `-z` output. */
export function splitFields(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

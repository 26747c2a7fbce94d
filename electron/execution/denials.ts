import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { FailureCause } from '#shared/domain/sandbox.ts';
import { getFirstLine, formatList } from '#shared/util/text.ts';
import { isSubpath } from '#electron/platform/fs/subpaths.ts';
import type { SandboxPolicy } from './sandbox-policy.ts';

const CONNECTION_REFUSED = /ECONNREFUSED|connection refused|couldn't connect|could not connect|failed to connect/i;
const NO_NETWORK =
  /ENETUNREACH|EAI_AGAIN|network is unreachable|failure in name resolution|(?:could not|couldn't) resolve host|UnknownHostException|dial (?:tcp|udp).*(?:lookup|:53)|getaddrinfo ENOTFOUND|Name or service not known/i;
const READ_ONLY = /EROFS|read-only file system|operation not permitted/i;
const ACCESS_ERROR =
  /ENOENT|EACCES|refused|EPERM|no such file|not found|not exist|cannot|can't|couldn't|could not|unable|denied|fail/i;
const ABSOLUTE_PATH = /(?<![\w.])\/[^\s'"`:,;()<>‘’]+/g;

/** Errors that name no file, each with the login files, relative to the home directory, that would prevent it. */
const LOGIN_ERRORS: [RegExp, string[]][] = [
  [/\bE40[134]\b|ENEEDAUTH|ERR_PNPM_FETCH_40[134]|YN0041/, ['.npmrc', '.yarnrc.yml', '.config/pnpm/rc']],
  [/Permission denied \(publickey|Host key verification failed/, ['.ssh']],
  [/could not read Username/, ['.git-credentials', '.netrc', '.config/gh']],
  [/Unable to locate credentials|CredentialsProviderError/, ['.aws']],
];

/** What is known about a command that failed. */
export interface FailedCommand {
  /** The end of its output. */
  output: string;
  /** The values of its variables, where a service's port is often set. */
  variableValues: readonly string[];
  withheldVariables: readonly string[];
  sandbox: { policy: SandboxPolicy; isHidden(path: string): boolean } | null;
}

export function containsWord(text: string, word: string): boolean {
  return new RegExp(`(?<!\\w)${word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?!\\w)`).test(text);
}

const abbreviateHome = (path: string): string => (isSubpath(homedir(), path) ? path.replace(homedir(), '~') : path);
const formatValues = (values: readonly (string | number)[]): string =>
  formatList(
    values.map((each) => JSON.stringify(each)),
    8,
  );

export function createVariableCause(names: readonly string[]): FailureCause {
  return {
    code: 'variable',
    message: `It needs ${formatList(names, 8)}, and project commands get no variable that looks like a credential.`,
    fix: `Add ${formatValues(names)} to "sandbox.env" in jefe.json.`,
  };
}

export function createPortCause(ports: readonly number[]): FailureCause {
  return {
    code: 'host_port',
    message: `It connects to port ${formatList(ports.map(String))} of this machine, and gates have a private loopback.`,
    fix: `Add ${formatValues(ports)} to "sandbox.ports" in jefe.json.`,
  };
}

function createHiddenPathCause(path: string): FailureCause {
  return {
    code: 'hidden_path',
    message: `It needs ${abbreviateHome(path)}, which the sandbox hides.`,
    fix: `Add ${formatValues([abbreviateHome(path)])} to "sandbox.allowRead" in jefe.json.`,
  };
}

/** Returns the TCP ports that have a listener on the host, from the kernel's table. It connects to none. */
export function listListeningPorts(): number[] {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync).map((path) => readFileSync(path, 'utf8'));
  const rows = tables.join('').matchAll(/^ *\d+: \w+:(\w{4}) \w+:0000 0A /gm);
  return [...new Set([...rows].map(([, port = '']) => parseInt(port, 16)))];
}

export const mentionsRefusedConnection = (output: string): boolean => CONNECTION_REFUSED.test(output);

function findNetworkDenial({ output, variableValues }: FailedCommand, policy: SandboxPolicy): FailureCause | undefined {
  if (policy.hasNetwork) return undefined;
  if (mentionsRefusedConnection(output)) {
    const ports = listListeningPorts().filter((port) => !policy.hostPorts.includes(port));
    const isNamed = (port: number): boolean =>
      new RegExp(`(?:localhost|127\\.0\\.0\\.1|::1\\]?|port)["':=, ]+${port}\\b`, 'i').test(
        [output, ...variableValues].join('\n'),
      );
    if (ports.some(isNamed)) return createPortCause(ports.filter(isNamed));
  }
  if (!NO_NETWORK.test(output)) return undefined;
  return {
    code: 'network',
    message: 'It uses the network, and gates have none.',
    fix: 'Set "sandbox.network" to "host" in jefe.json.',
  };
}

function findPathDenial(
  output: string,
  { policy, isHidden }: NonNullable<FailedCommand['sandbox']>,
): FailureCause | undefined {
  const lines = output.split('\n').filter((line) => line.length < 2_000);
  const listPaths = (pattern: RegExp): string[] =>
    lines
      .filter((line) => pattern.test(line))
      .flatMap((line) => line.match(ABSOLUTE_PATH)?.reverse() ?? [])
      .map((path) => path.replace(/\.$/, ''))
      .filter((path) => !isSubpath(policy.workingDirectory, path) && !/^\/(?:dev\/|(?:usr\/)?bin\/\w+$)/.test(path));
  const hiddenPath = listPaths(ACCESS_ERROR).find((path) => existsSync(path) && isHidden(path));
  if (hiddenPath)
    return createHiddenPathCause(policy.hiddenPaths.find((path) => isSubpath(path, hiddenPath)) ?? hiddenPath);
  for (const [pattern, paths] of LOGIN_ERRORS) {
    const loginPath = paths.map((path) => join(homedir(), path)).find((path) => existsSync(path) && isHidden(path));
    if (loginPath && pattern.test(output)) return createHiddenPathCause(loginPath);
  }
  // Only Seatbelt reports a denied write as "Operation not permitted".
  let [directory] = listPaths(process.platform === 'darwin' ? READ_ONLY : /EROFS|read-only file system/i);
  if (!directory) return undefined;
  const deniedPath = directory;
  while (!existsSync(directory)) directory = dirname(directory);
  return {
    code: 'read_only_path',
    message: `It writes ${abbreviateHome(deniedPath)}, which is outside the workspace.`,
    fix: `Add ${formatValues([abbreviateHome(directory)])} to "sandbox.allowWrite" in jefe.json.`,
  };
}

/** Returns what the output of a failed command shows that Jefe denied it, if anything. */
export function findDenial(failure: FailedCommand): FailureCause | undefined {
  const { output, withheldVariables, sandbox } = failure;
  if (sandbox && output.startsWith('bwrap: ')) {
    const message = `The sandbox could not start (${getFirstLine(output)}).`;
    return { code: 'sandbox_error', message, fix: 'Set "sandbox.enabled" to false in jefe.json.' };
  }
  const denial = sandbox && (findPathDenial(output, sandbox) ?? findNetworkDenial(failure, sandbox.policy));
  const names = withheldVariables.filter((name) => containsWord(output, name));
  return denial ?? (names.length > 0 ? createVariableCause(names) : undefined);
}

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { tryRunProcess } from './run.js';

const PASSWORD_TIMEOUT_MS = 60_000;

/** @type {Record<string, {refresh?: string[], install: string[]}>} The arguments of each package manager. */
const PACKAGE_MANAGERS = {
  'apt-get': { refresh: ['-qq', 'update'], install: ['-qq', 'install', '-y', '--no-install-recommends'] },
  dnf: { install: ['install', '-y'] },
  pacman: { install: ['-S', '--needed', '--noconfirm'] },
  zypper: { install: ['--non-interactive', 'install'] },
  apk: { install: ['add'] },
};

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((directory) => existsSync(join(directory, program)));
}

export function findPackageManager() {
  return process.platform === 'linux' ? Object.keys(PACKAGE_MANAGERS).find(isOnPath) : undefined;
}

/** @returns {Promise<string[] | null>} The words that run a command as root with no prompt, or null if none do. */
async function getRootPrefix() {
  if (process.getuid?.() === 0) return [];
  const isAuthorized =
    (await tryRunProcess('sudo', ['-n', 'true'], { stdio: 'ignore' })) ||
    (process.stdin.isTTY &&
      (await tryRunProcess('sudo', ['-v'], { signal: AbortSignal.timeout(PASSWORD_TIMEOUT_MS) })));
  return isAuthorized ? ['sudo', '-n'] : null;
}

/**
 * Installs each entry of `packages` separately, so that an unavailable one does not prevent the others. Never rejects.
 * @param {string[][]} packages For each package, the names to try in order.
 * @param {number} timeoutMs The limit for the package manager, in total.
 * @returns {Promise<boolean>} Whether all were installed.
 */
export async function installSystemPackages(packages, timeoutMs) {
  const manager = findPackageManager();
  if (!manager) return false;
  console.error(`Installing ${packages.map(([name]) => name).join(', ')} with ${manager}`);
  const prefix = await getRootPrefix();
  if (!prefix) return false;
  const signal = AbortSignal.timeout(timeoutMs);
  /** @param {string[]} args */
  const runManager = async (args) => {
    const [program = '', ...rest] = [...prefix, 'env', 'DEBIAN_FRONTEND=noninteractive', manager, ...args];
    return !signal.aborted && tryRunProcess(program, rest, { stdio: ['ignore', 'ignore', 'inherit'], signal });
  };
  const { refresh, install = [] } = PACKAGE_MANAGERS[manager] ?? {};
  // One unreachable source fails the refresh, though the others may still have the package.
  if (refresh) await runManager(refresh);
  /** @param {string[]} names */
  const installFirst = async (names) => {
    for (const name of names) if (await runManager([...install, name])) return true;
    return false;
  };
  const results = [];
  for (const names of packages) results.push(await installFirst(names));
  return !results.includes(false);
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exitWithError, runNpm, ownNode, root, tryRunProcess } from './run.js';

/**
 * @param {string} lockfile
 * @returns {Record<string, {version?: string, optional?: boolean}>}
 */
function readLockedPackages(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

/**
 * Whether npm's own record of what it installed contains all that the lockfile requires.
 * @param {string} directory
 */
export function isInstalled(directory) {
  const installed = readLockedPackages(join(directory, 'node_modules', '.package-lock.json'));
  return Object.entries(readLockedPackages(join(directory, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

/**
 * @param {string} directory
 * @param {string} [node] The Node that runs npm.
 */
async function install(directory, node) {
  // `npm ci` would first delete node_modules, and with it the Node that may be running this script.
  const command = existsSync(join(directory, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
  const flags = ['--include=dev', '--global=false', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!(await runNpm([...command, ...flags], directory, node)))
    exitWithError(`npm could not install the packages of ${directory}.`);
}

/** @param {string} directory */
export async function installDirectoryPackages(directory) {
  if (isInstalled(directory)) return;
  console.log(`Installing the packages of ${directory}`);
  await install(directory);
}

export async function installPackages() {
  await installDirectoryPackages(root);
  // Under a Node before 20.19, or 22 before 22.12, npm silently omits the bundler's binary.
  if (!(await tryRunProcess(ownNode, ['--eval', 'import("rolldown")'], { stdio: 'ignore' })))
    await install(root, ownNode);
}

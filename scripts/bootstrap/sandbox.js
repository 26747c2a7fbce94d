import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './run.js';
import { findPackageManager, installSystemPackages, isOnPath } from './system-packages.js';

const INSTALL_TIMEOUT_MS = 120_000;
const ATTEMPT_MARKER = join(root, 'node_modules', '.cache', 'jefe', 'sandbox-install-attempted');

/** @returns {string[][]} The sandbox's packages whose programs are not on PATH. */
export function listMissingSandboxPackages() {
  const packages = Object.entries({ bwrap: 'bubblewrap', socat: 'socat' });
  return packages.filter(([program]) => !isOnPath(program)).map(([, name]) => [name]);
}

/**
 * @param {string} path
 * @returns {boolean} False if `path` exists or cannot be written.
 */
function createMarker(path) {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '', { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

/** Tries to install the sandbox unless `markerPath` records an earlier attempt. Never rejects. */
export async function installSandboxOnce(markerPath = ATTEMPT_MARKER, timeoutMs = INSTALL_TIMEOUT_MS) {
  const packages = listMissingSandboxPackages();
  // The marker comes first, so that an interrupted password prompt is not repeated either.
  if (packages.length === 0 || !findPackageManager() || !createMarker(markerPath)) return;
  if (await installSystemPackages(packages, timeoutMs)) return;
  console.error('The sandbox was not installed. Jefe runs without it; `npm start -- doctor` prints the command.');
}

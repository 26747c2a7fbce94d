import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/**
 * Returns the directory of the optional `electron` package, or null. Importing the package would start its download.
 */
export function findElectronPackage(): string | null {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return null;
  }
}

/** Returns the path of the Electron binary, or null if it is not downloaded. */
export function findElectronBinary(directory = findElectronPackage()): string | null {
  if (!directory || !existsSync(join(directory, 'path.txt'))) return null;
  const binary = join(directory, 'dist', readFileSync(join(directory, 'path.txt'), 'utf8'));
  return existsSync(binary) ? binary : null;
}

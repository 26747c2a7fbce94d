import { execFile, spawn } from 'node:child_process';
import { mkdir, open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { getErrorMessage } from '#shared/util/errors.ts';
import { getDataDirectory, packageRoot } from '#electron/platform/fs/locations.ts';
import { findElectronBinary, findElectronPackage } from './binary.ts';
import { getCurrentHost, diagnoseStartupFailure, findUnmetPrecondition } from './preconditions.ts';
import { FROM_TERMINAL, OPENED_LINE, formatLaunchArguments, type LaunchRequest } from './request.ts';

export type Launch = { opened: true } | { opened: false; reason: string };

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const STARTUP_TIMEOUT_MS = 60_000;

async function downloadElectron(directory: string): Promise<string | null> {
  console.error('Downloading Electron for the desktop app. This happens once; `jefe serve` works without it.');
  const installing = promisify(execFile)(process.execPath, [join(directory, 'install.js')], {
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  return installing.then(
    () => findElectronBinary(directory),
    () => null,
  );
}

/** Spawns the app as a detached process, and reports whether it opened a window. */
async function startApp(binary: string, request: LaunchRequest): Promise<Launch> {
  await mkdir(getDataDirectory(), { recursive: true, mode: 0o700 });
  const logPath = join(getDataDirectory(), 'desktop.log');
  const log = await open(logPath, 'a', 0o600);
  const logOffset = (await log.stat()).size;
  const app = spawn(binary, [packageRoot, FROM_TERMINAL, ...formatLaunchArguments(request)], {
    detached: true,
    stdio: ['ignore', 'pipe', log.fd],
    // Terminals inside Electron-based editors can set this, and it would start Node in place of the app.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  const deadline = setTimeout(() => app.kill('SIGKILL'), STARTUP_TIMEOUT_MS);
  try {
    const opened = await new Promise<boolean>((resolve, reject) => {
      createInterface(app.stdout!).on('line', (line) => line === OPENED_LINE && resolve(true));
      // A second launch passes its request to the running app and exits with 0.
      app.on('exit', (code) => resolve(code === 0)).on('error', reject);
    });
    if (opened) return { opened };
    const written = (await readFile(logPath)).subarray(logOffset).toString();
    return { opened, reason: `${diagnoseStartupFailure(written)}; its log is ${logPath}` };
  } catch (error) {
    return { opened: false, reason: `Electron could not be started (${getErrorMessage(error)})` };
  } finally {
    clearTimeout(deadline);
    app.stdout?.destroy();
    app.unref();
    await log.close();
  }
}

/** Opens the desktop app, or gives the reason why not as a clause to follow "because". */
export async function launchDesktop(
  request: LaunchRequest,
  host = getCurrentHost(),
  directory = findElectronPackage(),
): Promise<Launch> {
  const unmetPrecondition = findUnmetPrecondition(host);
  if (unmetPrecondition) return { opened: false, reason: unmetPrecondition };
  if (!directory) {
    return { opened: false, reason: 'the electron package is not installed (npm omits it before Node 22.12)' };
  }
  const binary = findElectronBinary(directory) ?? (await downloadElectron(directory));
  if (!binary)
    return {
      opened: false,
      reason: `Electron's download failed (\`node ${join(directory, 'install.js')}\` shows why)`,
    };
  return startApp(binary, request);
}

import { browserLaunchOptions, findSystemBrowser } from '../browser.js';
import { exitWithError, runNpm, tryRunProcess } from './run.js';
import { listMissingSandboxPackages } from './sandbox.js';
import { findPackageManager, installSystemPackages, isOnPath } from './system-packages.js';

const INSTALL_TIMEOUT_MS = 15 * 60_000;

/**
 * @param {string} name
 * @param {string} advice What to do if the install fails.
 * @param {string[]} [packageNames] The first of these that the system has is installed.
 */
async function installRequired(name, advice, packageNames = [name]) {
  if (await installSystemPackages([packageNames], INSTALL_TIMEOUT_MS)) return;
  exitWithError(`The tests need ${name}, which could not be installed. ${advice}`);
}

export async function installPython() {
  if (await tryRunProcess('python3', ['--version'], { stdio: 'ignore' })) return;
  await installRequired('python3', 'Put python3 on PATH and run `npm test` again.');
}

/** Installs the programs without which some tests are skipped. A failure is only reported. */
export async function installOptionalTools() {
  if (!findPackageManager()) return;
  const hasPytest = await tryRunProcess('python3', ['-c', 'import pytest'], { stdio: 'ignore' });
  const packages = [
    ...listMissingSandboxPackages(),
    ...(isOnPath('git-crypt') ? [] : [['git-crypt']]),
    ...(hasPytest ? [] : [['python3-pytest', 'python-pytest', 'py3-pytest']]),
  ];
  if (packages.length === 0 || (await installSystemPackages(packages, INSTALL_TIMEOUT_MS))) return;
  console.error('Not every package was installed. The tests that need a missing one are skipped.');
}

/** A downloaded browser can still lack the system's libraries, so it is tried. */
async function canLaunchPlaywrightBrowser() {
  const { chromium } = await import('@playwright/test');
  const closed = chromium.launch(browserLaunchOptions).then((browser) => browser.close());
  return closed.then(
    () => true,
    () => false,
  );
}

/** Needs the project's packages. */
export async function installBrowser() {
  if (findSystemBrowser() || (await canLaunchPlaywrightBrowser())) return;
  const downloaded = await runNpm(['exec', '--', 'playwright', 'install', '--only-shell', 'chromium']);
  if (downloaded && (await canLaunchPlaywrightBrowser())) return;
  const advice = 'Set CHROME_PATH to a Chrome or Chromium and run `npm test` again.';
  await installRequired('chromium', advice, ['chromium-headless-shell', 'chromium']);
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { findElectronBinary } from '#electron/apps/desktop/binary.ts';
import { getCurrentHost, findUnmetPrecondition } from '#electron/apps/desktop/preconditions.ts';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { makeRepository, makeTempDirectory } from '#test/support/repository.ts';

const binary = findElectronBinary();
const obstacle = binary
  ? findUnmetPrecondition({ ...getCurrentHost(), env: { ...process.env, JEFE_NO_DESKTOP: '' } })
  : "Electron's binary is not downloaded; `npx install-electron` does that";

test(`the desktop app opens its window and reaches the engine${obstacle ? ` (cannot run: ${obstacle})` : ''}`, async () => {
  test.skip(obstacle !== null && !process.env.JEFE_REQUIRE_DESKTOP, obstacle ?? '');
  expect(obstacle).toBeNull();
  const env = { ...process.env, JEFE_HOME: makeTempDirectory('home') };
  const app = await _electron.launch({ executablePath: binary!, args: [packageRoot], env, chromiumSandbox: true });
  try {
    const page = await app.firstWindow();
    await expect(page.getByRole('button', { name: /demo/i }).first()).toBeVisible();
    expect(page.url()).toMatch(/^jefe:\/\/app\//);
    const globals = await page.evaluate(() => ['require', 'process', 'jefeDesktop'].filter((name) => name in window));
    expect(globals).toEqual(['jefeDesktop']);

    const repo = makeRepository();
    const second = spawn(binary!, [packageRoot, `--repo=${repo}`], { env, stdio: 'ignore' });
    expect(await once(second, 'exit')).toEqual([0, null]);
    await expect(page.getByText(basename(repo)).first()).toBeVisible();
    expect(app.windows()).toHaveLength(1);
  } finally {
    await app.close();
  }
});

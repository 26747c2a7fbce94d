import { defineConfig } from '@playwright/test';
import { browserLaunchOptions } from './scripts/browser.js';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '**/*.spec.ts',
  // Playwright empties this directory as it starts, so each private build gets its own.
  outputDir: `test-results/${(process.env.JEFE_DIST ?? 'dist').replaceAll(/\W+/g, '-')}`,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: browserLaunchOptions,
    screenshot: 'only-on-failure',
  },
});

// Runs the demo in the built dashboard, and saves the screenshots that the README shows.
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { createProjectClient } from '#test/e2e/support/project.ts';
import { getCard } from '#test/e2e/support/screen.ts';
import { startServer } from '#test/e2e/support/server.ts';
import { removeSandbox } from '#test/support/environment.ts';
import { makeTempDirectory } from '#test/support/repository.ts';
import { browserLaunchOptions } from './browser.js';

const WIDTH = 1440;

async function saveScreenshot(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.getByText('Loading…').first().waitFor({ state: 'detached' });
  const path = join(packageRoot, 'docs', 'images', `${name}.png`);
  await page.screenshot({ path, animations: 'disabled' });
  console.log(path);
}

const server = await startServer({ home: makeTempDirectory('home') });
const browser = await chromium.launch(browserLaunchOptions);
try {
  const page = await browser.newPage({ deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(120_000);
  await page.goto(server.url);
  await page.getByRole('button', { name: 'Try the demo' }).click();
  await page.getByRole('button', { name: 'Launch' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Launch' }).click();
  await page.setViewportSize({ width: WIDTH, height: 600 });
  await getCard(page, 'readme').getByText('Editing README.md').waitFor();
  await saveScreenshot(page, 'lanes');
  await page.setViewportSize({ width: WIDTH, height: 800 });

  const { repo = '' } = (await server.api.repos.list())[0] ?? {};
  const waitUntilIdle = (): Promise<unknown> => server.api.plans.waitUntilIdle({ repo, planId: 'demo' });
  await waitUntilIdle();
  await getCard(page, 'lost-cent').click();
  await page.locator('.hljs-keyword').first().waitFor();
  await saveScreenshot(page, 'review');

  const demo = createProjectClient(server, repo);
  await server.api.tasks.retry({ repo, key: 'demo/payment-links' });
  await waitUntilIdle();
  await demo.approve('tip', 'lost-cent', 'money-tests', 'payment-links', 'readme');
  await waitUntilIdle();
  await page.getByRole('link', { name: 'Trace' }).click();
  await page.getByText('payment-links').first().waitFor();
  await saveScreenshot(page, 'trace');
} finally {
  await browser.close();
  await server.stop();
  removeSandbox();
}

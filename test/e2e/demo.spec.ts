import { runGit } from '#test/support/repository.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { getCard, getTitle } from './support/screen.ts';
import { waitUntilDecidable } from './support/screen.ts';

test.use({ serverEnv: { JEFE_DEMO_PAUSE: '0' } });

test('the demo is finished by keyboard alone', async ({ page, jefe }) => {
  const { keyboard } = page;
  const header = page.locator('header').first();
  await jefe.open();
  await expect(getTitle(page)).toHaveText('Welcome to Jefe');
  await keyboard.press('Tab');
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeFocused();
  await keyboard.press('Enter');

  await expect(header).toContainText('Valid');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('dialog').getByRole('button', { name: 'Launch' })).toBeEnabled();
  await keyboard.press('ControlOrMeta+Enter');
  await expect(header).toContainText('Waits for you');
  await expect(getCard(page, 'lost-cent')).toContainText(/Verified.*attempt 2/);
  await expect(getCard(page, 'payment-links')).toContainText('secrets failed');

  await keyboard.type('gi');
  await expect(page.getByRole('region', { name: 'Blocked' })).toContainText('secrets');
  await waitUntilDecidable(page);
  await keyboard.press('r');
  await expect(page.getByRole('button', { name: 'Approve 5 auto-approvable' })).toBeVisible();

  await keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Approve', exact: true })).toBeEnabled();
  await keyboard.press('a');
  await expect(header).toContainText('Merged');
  await keyboard.press('u');
  await expect(page.getByRole('button', { name: 'Approve 4 auto-approvable' })).toBeVisible();
  await keyboard.press('Shift+A');
  await expect(page.getByRole('dialog')).toContainText('Approve 4 auto-approvable tasks?');
  await keyboard.press('Enter');

  await expect(page.getByText('5 tasks merged into main.')).toBeVisible();
  await keyboard.press('r');
  await expect(page.getByRole('dialog', { name: 'Report' })).toContainText('payment-links');
  await expectAccessible(page);
  const [demo] = await jefe.api.repos.list();
  expect(runGit(demo!.repo, 'rev-list', '--count', 'main')).toBe('6');
  expect(runGit(demo!.repo, 'status', '--porcelain')).toBe('');
});

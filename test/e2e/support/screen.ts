import { expect, type Page } from '@playwright/test';

/** A task's card in the lanes. */
export const getCard = (page: Page, id: string) =>
  page
    .getByRole('main')
    .getByRole('link')
    .filter({ has: page.getByText(id, { exact: true }) });

export const getSidebar = (page: Page) => page.getByRole('navigation', { name: 'Main' });

export const getTitle = (page: Page) => page.getByRole('heading', { level: 1 });

/** Runs the palette's first match for the words. */
export async function runCommand(page: Page, words: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search and run commands' }).waitFor();
  await page.keyboard.type(words);
  await page.getByRole('option', { selected: true }).filter({ hasText: words }).waitFor();
  await page.keyboard.press('Enter');
}

/** Waits until the decision on screen accepts a shortcut. A click waits for that by itself. */
export const waitUntilDecidable = (page: Page) => expect(page.locator('main div[aria-disabled=true]')).toHaveCount(0);

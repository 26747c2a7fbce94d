import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const THEMES = ['light', 'dark'] as const;

/** Changes the system's theme, which the dashboard follows unless the user has chosen one. */
async function showTheme(page: Page, theme: (typeof THEMES)[number]) {
  await page.emulateMedia({ colorScheme: theme });
  await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
}

/** Fails on any serious or critical violation in what the page shows now, in either theme. */
export async function expectAccessible(page: Page) {
  for (const theme of ['dark', 'light'] as const) {
    await showTheme(page, theme);
    // Legacy mode saves a blank page for each run; only frames of other origins need that.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    // The themes differ in nothing but colour.
    const { violations } = await (
      theme === 'dark' ? axe.withRules(['color-contrast', 'link-in-text-block']) : axe
    ).analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `in the ${theme} theme`).toEqual([]);
  }
}

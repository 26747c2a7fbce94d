import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { browserLaunchOptions } from './browser.js';

const directory = join(resourcesDirectory, 'icons');
const logo = await readFile(join(directory, 'icon.svg'), 'utf8');
const dot = '<svg viewBox="0 0 16 16"><circle cx="8" cy="8" r="6.5" fill="#f59e0b" stroke="#fff" /></svg>';

/** The margin that macOS leaves around an app's tile. */
const INSET = 'svg { scale: 0.805 }';
/** A macOS menu bar image is black on clear. */
const GLYPH_ONLY = '#tile { display: none } svg { filter: brightness(0); scale: 1.45 }';

const IMAGES: [name: string, size: number, svg: string, style?: string][] = [
  ['icon', 512, logo],
  ['icon-mac', 1024, logo, INSET],
  ['tray', 16, logo],
  ['tray@2x', 32, logo],
  ['trayTemplate', 16, logo, GLYPH_ONLY],
  ['trayTemplate@2x', 32, logo, GLYPH_ONLY],
  ['badge', 16, dot],
];

const browser = await chromium.launch(browserLaunchOptions);
const page = await browser.newPage();
for (const [name, size, svg, style = ''] of IMAGES) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body { margin: 0; overflow: hidden } svg { display: block } ${style}</style>${svg}`);
  await page.screenshot({ path: join(directory, `${name}.png`), omitBackground: true });
}
await browser.close();

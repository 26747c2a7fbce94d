import { join } from 'node:path';
import { BrowserWindow, dialog, Menu, nativeTheme, type ContextMenuParams, type OpenDialogOptions } from 'electron';
import type { DesktopCommand } from '#shared/api/desktop.ts';
import { APP_URL } from '../urls.ts';
import { CHANNELS } from '../channels.ts';
import { distDirectory } from '#electron/platform/fs/locations.ts';
import { loadIcon } from './icons.ts';

let current: { window: BrowserWindow; loaded: Promise<void> } | null = null;

export const getMainWindow = (): BrowserWindow | null => current?.window ?? null;

function showEditMenu({ isEditable, selectionText }: ContextMenuParams): void {
  if (!isEditable && !selectionText) return;
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
  Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
}

function createWindow(): NonNullable<typeof current> {
  const window = new BrowserWindow({
    name: 'main',
    windowStatePersistence: true,
    title: 'Jefe',
    icon: loadIcon('icon'),
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111113' : '#ffffff',
    webPreferences: {
      preload: join(distDirectory, 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
    },
  });
  window.on('closed', () => (current = null));
  window.webContents.on('context-menu', (_event, target) => showEditMenu(target));
  return { window, loaded: window.loadURL(APP_URL) };
}

/** Focuses the main window, creating it if necessary, and sends `command` to the dashboard. */
export async function openWindow(command?: DesktopCommand): Promise<void> {
  const { window, loaded } = (current ??= createWindow());
  if (window.isMinimized()) window.restore();
  window.show();
  // The user may close the window while it loads.
  await loaded.catch((error: unknown) => (window.isDestroyed() ? undefined : Promise.reject(error)));
  if (command && !window.isDestroyed()) window.webContents.send(CHANNELS.command, command);
}

/** Calls `openWindow` and logs any error. For event handlers, which cannot await. */
export function showWindow(command?: DesktopCommand): void {
  openWindow(command).catch(console.error);
}

export async function chooseDirectory(): Promise<string | null> {
  const options: OpenDialogOptions = { title: 'Open a repository', buttonLabel: 'Open', properties: ['openDirectory'] };
  const window = getMainWindow();
  const { filePaths } = await (window ? dialog.showOpenDialog(window, options) : dialog.showOpenDialog(options));
  return filePaths[0] ?? null;
}

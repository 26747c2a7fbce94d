import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { chooseDirectory, showWindow } from './window.ts';

const SEPARATOR: Item = { type: 'separator' };
const SETTINGS: Item = {
  label: 'Settings…',
  accelerator: 'CmdOrCtrl+,',
  click: () => showWindow({ name: 'settings' }),
};

async function openRepository(): Promise<void> {
  const path = await chooseDirectory();
  if (path) showWindow({ name: 'open-repository', path });
}

const MAC_APP_MENU: Item = {
  label: 'Jefe',
  submenu: [
    { role: 'about' },
    SEPARATOR,
    SETTINGS,
    SEPARATOR,
    { role: 'services' },
    SEPARATOR,
    { role: 'hide' },
    { role: 'hideOthers' },
    { role: 'unhide' },
    SEPARATOR,
    { role: 'quit' },
  ],
};

const FILE_ITEMS: Item[] = [
  { label: 'New Plan', accelerator: 'CmdOrCtrl+N', click: () => showWindow({ name: 'new-plan' }) },
  { label: 'Open Repository…', accelerator: 'CmdOrCtrl+O', click: () => void openRepository() },
  { label: 'Open the Demo', click: () => showWindow({ name: 'demo' }) },
  SEPARATOR,
];

const VIEW_ITEMS: Item[] = [
  { label: 'Needs You', click: () => showWindow({ name: 'inbox' }) },
  { label: 'Command Palette…', click: () => showWindow({ name: 'palette' }) },
  SEPARATOR,
  { role: 'resetZoom' },
  { role: 'zoomIn' },
  { role: 'zoomOut' },
  { role: 'togglefullscreen' },
  SEPARATOR,
  { role: 'reload' },
  { role: 'toggleDevTools', visible: !app.isPackaged, enabled: !app.isPackaged },
];

export function installMenu(): void {
  const shared: Item[] = [{ role: 'editMenu' }, { label: '&View', submenu: VIEW_ITEMS }, { role: 'windowMenu' }];
  const menus: Item[] =
    process.platform === 'darwin'
      ? [MAC_APP_MENU, { label: 'File', submenu: [...FILE_ITEMS, { role: 'close' }] }, ...shared]
      : [
          { label: '&File', submenu: [...FILE_ITEMS, SETTINGS, SEPARATOR, { role: 'quit' }] },
          ...shared,
          { role: 'help', submenu: [{ role: 'about' }] },
        ];
  app.setAboutPanelOptions({ applicationName: 'Jefe', applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}

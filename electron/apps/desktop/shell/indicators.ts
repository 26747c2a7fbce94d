import { app, Menu, Notification, powerSaveBlocker, Tray } from 'electron';
import type { Notice } from '../notices.ts';
import { describeWorkload, shouldShowTray, type Workload } from '../workload.ts';
import { loadIcon } from './icons.ts';
import { getMainWindow, showWindow } from './window.ts';

const MAX_NOTIFICATION_COUNT = 50;

let tray: Tray | null = null;
let wakeLock: number | null = null;
/** A notification that is garbage-collected no longer reports clicks. */
let notifications: Notification[] = [];

function showTray(workload: Workload): void {
  if (!shouldShowTray(workload, getMainWindow() !== null, process.platform)) {
    tray?.destroy();
    tray = null;
    return;
  }
  // On macOS a click opens the tray's menu, and should do no more.
  tray ??=
    process.platform === 'darwin'
      ? new Tray(loadIcon('trayTemplate'))
      : new Tray(loadIcon('tray')).on('click', () => showWindow());
  tray.setToolTip(`Jefe: ${describeWorkload(workload)}`);
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: describeWorkload(workload), enabled: false },
      { label: 'Open Jefe', click: () => showWindow() },
      { label: 'Needs You', enabled: workload.waitingTasks > 0, click: () => showWindow({ name: 'inbox' }) },
      { type: 'separator' },
      { label: 'Quit Jefe', click: () => app.quit() },
    ]),
  );
}

function showBadge(workload: Workload): void {
  if (process.platform !== 'win32') app.setBadgeCount(workload.waitingTasks);
  else
    getMainWindow()?.setOverlayIcon(workload.waitingTasks > 0 ? loadIcon('badge') : null, describeWorkload(workload));
}

/** The screen may still turn off. */
function setWakeLock(isEnabled: boolean): void {
  if (isEnabled) wakeLock ??= powerSaveBlocker.start('prevent-app-suspension');
  else if (wakeLock !== null) {
    powerSaveBlocker.stop(wakeLock);
    wakeLock = null;
  }
}

export function updateIndicators(workload: Workload): void {
  showTray(workload);
  showBadge(workload);
  setWakeLock(workload.runningPlans > 0);
}

export function showNotification({ title, body, command }: Notice): void {
  if (getMainWindow()?.isFocused() || !Notification.isSupported()) return;
  const notification = new Notification({ title, body }).on('click', () => showWindow(command));
  notifications = [...notifications, notification].slice(-MAX_NOTIFICATION_COUNT);
  notification.show();
}

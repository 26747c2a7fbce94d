import { ipcMain, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import type { ApiHost } from '#electron/server/api-host.ts';
import { serveMessagePort } from '#electron/server/message-port.ts';
import { isAppUrl } from '../urls.ts';
import { CHANNELS } from '../channels.ts';
import { chooseDirectory } from './window.ts';

/** `senderFrame` is null once the frame has navigated or gone. */
function isDashboard({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return senderFrame !== null && senderFrame.parent === null && isAppUrl(senderFrame.url);
}

/** A port buffers messages until it is started, so the window can open before `apiHost` resolves. */
export function registerIpcHandlers(apiHost: Promise<ApiHost>): void {
  ipcMain.on(CHANNELS.apiPort, (event) => {
    const [port] = event.ports;
    if (port && isDashboard(event)) void apiHost.then((ready) => serveMessagePort(ready, port));
  });
  ipcMain.handle(CHANNELS.chooseDirectory, (event) => (isDashboard(event) ? chooseDirectory() : null));
}

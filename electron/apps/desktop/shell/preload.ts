import { contextBridge, ipcRenderer } from 'electron';
import { API_PORT_MESSAGE, type DesktopBridge, type DesktopCommand } from '#shared/api/desktop.ts';
import { CHANNELS } from '../channels.ts';

const listeners = new Set<(command: DesktopCommand) => void>();
/** Commands received before the dashboard registered a listener. */
const pendingCommands: DesktopCommand[] = [];

ipcRenderer.on(CHANNELS.command, (_event, command: DesktopCommand) => {
  if (listeners.size === 0) pendingCommands.push(command);
  for (const listener of listeners) listener(command);
});

// A MessagePort cannot cross the context bridge, but it can be posted between the two worlds.
window.addEventListener('message', (event) => {
  if (event.source !== window || event.data !== API_PORT_MESSAGE) return;
  ipcRenderer.postMessage(CHANNELS.apiPort, null, [...event.ports]);
});

const bridge: DesktopBridge = {
  chooseDirectory: () => ipcRenderer.invoke(CHANNELS.chooseDirectory),
  onCommand(listener) {
    listeners.add(listener);
    for (const command of pendingCommands.splice(0)) listener(command);
    return () => void listeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld('jefeDesktop', bridge);

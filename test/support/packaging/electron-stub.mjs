// A stub for the `electron` module, so that the packed main process can run under plain Node.
// It reports each call to the parent process and emits the events that the parent requests. It tests the
// wiring of the main process, not the behavior of Electron.
import { EventEmitter } from 'node:events';

const report = (name, ...args) => void process.send({ name, args: JSON.parse(JSON.stringify(args)) });

const reporting = (name, target = {}) =>
  new Proxy(target, {
    get: (_, member) => (member in target ? target[member] : (...args) => report(`${name}.${String(member)}`, ...args)),
  });

const emitter = (name, members = {}) => {
  const events = new EventEmitter();
  const self = reporting(name, {
    on: (...args) => (events.on(...args), self),
    emit: events.emit.bind(events),
    ...members,
  });
  return self;
};

let window;
let handleScheme;
let answerDialog;

export const app = emitter('app', {
  commandLine: { hasSwitch: (name) => process.argv.includes(`--${name}`) },
  requestSingleInstanceLock: () => true,
  whenReady: async () => {},
  exit: (code) => process.exit(code),
  quit() {
    let prevented = false;
    app.emit('before-quit', { preventDefault: () => (prevented = true) });
    if (!prevented) process.exit(0);
  },
});

export function BrowserWindow(options) {
  report('window', options);
  const loadURL = async (url) => report('window.loaded', await (await handleScheme({ url })).text());
  return (window = emitter('window', { webContents: emitter('page'), loadURL }));
}

export const Tray = function () {
  return emitter('tray');
};
export const Notification = function (options) {
  return emitter('notification', { show: () => report('notification', options) });
};
Notification.isSupported = () => true;

export const dialog = {
  showMessageBox: (options) => (report('question', options), new Promise((answer) => (answerDialog = answer))),
};
export const ipcMain = emitter('ipcMain');
export const Menu = reporting('Menu');
export const nativeImage = reporting('nativeImage');
export const nativeTheme = {};
export const powerMonitor = emitter('powerMonitor');
export const powerSaveBlocker = reporting('powerSaveBlocker', { start: (kind) => (report('awake', kind), 0) });
export const protocol = reporting('protocol', { handle: (_scheme, handler) => (handleScheme = handler) });
export const session = { defaultSession: emitter('session') };
export const shell = reporting('shell');

const port = emitter('port');

const actions = {
  connect: (url) => ipcMain.emit('jefe:api-port', { ports: [port], senderFrame: { url, parent: null } }),
  post: (data) => port.emit('message', { data }),
  launchAgain: (request) => app.emit('second-instance', {}, [], '/', request),
  closeWindow: () => (window.emit('closed'), app.emit('window-all-closed')),
  quit: () => app.quit(),
  answer: (response) => answerDialog({ response }),
};

process.on('message', ({ action, value }) => actions[action](value));

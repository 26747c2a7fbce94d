import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { createApiHost, type ApiHost } from '#electron/server/api-host.ts';
import { monitorRepositories } from '../monitor.ts';
import { IDLE, shouldRunWithoutWindow } from '../workload.ts';
import { getLaunchCommand, FROM_TERMINAL, parseLaunchArguments, OPENED_LINE, type LaunchRequest } from '../request.ts';
import { getDataDirectory } from '#electron/platform/fs/locations.ts';
import { updateIndicators, showNotification } from './indicators.ts';
import { registerIpcHandlers } from './ipc.ts';
import { installMenu } from './menu.ts';
import { registerQuitHandlers } from './quit.ts';
import { secureApp, secureSession } from './security.ts';
import { openWindow, showWindow } from './window.ts';

/** The `appId` of electron-builder.yml. Windows shows notifications only from an app that names it. */
const APP_ID = 'app.jefe.Jefe';

const fromTerminal = process.argv.includes(FROM_TERMINAL);
const request = parseLaunchArguments(process.argv.slice(1), process.cwd());
let workload = IDLE;

async function startApiHost(): Promise<ApiHost> {
  if (!fromTerminal && process.platform !== 'win32') {
    const { loadLoginEnvironment: adoptLoginEnvironment } = await import('../login-environment.ts');
    await adoptLoginEnvironment();
  }
  return createApiHost({ mode: 'server' });
}

async function run(): Promise<void> {
  secureSession();
  installMenu();
  const apiHost = startApiHost();
  registerIpcHandlers(apiHost);
  const monitoring = apiHost.then((ready) =>
    monitorRepositories(ready, {
      onWorkload: (next) => updateIndicators((workload = next)),
      onNotice: showNotification,
    }),
  );
  registerQuitHandlers(
    () => workload,
    async () => {
      (await monitoring)();
      await (await apiHost).close();
    },
  );

  app.on('second-instance', (_event, _argv, _cwd, second) => showWindow(getLaunchCommand(second as LaunchRequest)));
  app.on('activate', () => showWindow());
  app.on('browser-window-focus', () => updateIndicators(workload));
  app.on('window-all-closed', () =>
    shouldRunWithoutWindow(workload, process.platform) ? updateIndicators(workload) : app.quit(),
  );

  await Promise.all([openWindow(getLaunchCommand(request)), monitoring]);
  if (fromTerminal) console.log(OPENED_LINE);
}

// The single-instance lock belongs to this directory, so each JEFE_HOME has an app of its own.
const profile = join(getDataDirectory(), 'desktop');
mkdirSync(profile, { recursive: true, mode: 0o700 });
app.setPath('userData', profile);

if (app.commandLine.hasSwitch('no-sandbox')) {
  // An AppImage adds that switch by itself where the system blocks the sandbox.
  void app.whenReady().then(() => {
    dialog.showErrorBox('Jefe does not run without its sandbox', 'Install the .deb, or use `jefe serve` in a browser.');
    app.exit(1);
  });
} else if (app.requestSingleInstanceLock(request)) {
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  secureApp();
  app
    .whenReady()
    .then(run)
    .catch((error: unknown) => {
      console.error(error);
      app.exit(1);
    });
} else {
  app.quit();
}

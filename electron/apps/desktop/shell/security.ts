import { join } from 'node:path';
import { app, protocol, session, shell, type WebContents } from 'electron';
import { APP_SCHEME, isAppUrl, isExportUrl, isWebUrl, isPermissionAllowed } from '../urls.ts';
import { serveAppFile } from '../app-files.ts';
import { distDirectory } from '#electron/platform/fs/locations.ts';

function openInBrowser(url: string): void {
  if (isWebUrl(url)) shell.openExternal(url).catch(console.error);
}

function restrictNavigation(contents: WebContents): void {
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.on('will-frame-navigate', (event) => {
    if (event.isMainFrame && isAppUrl(event.url)) return;
    event.preventDefault();
    if (event.isMainFrame) openInBrowser(event.url);
  });
  contents.setWindowOpenHandler(({ url }) => {
    openInBrowser(url);
    return { action: 'deny' };
  });
}

/** Electron accepts these only before it is ready. */
export function secureApp(): void {
  app.enableSandbox();
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => restrictNavigation(contents));
}

export function secureSession(): void {
  const { defaultSession } = session;
  protocol.handle(APP_SCHEME, ({ url }) => serveAppFile(join(distDirectory, 'renderer'), url));
  defaultSession.setPermissionCheckHandler((_contents, permission, origin) => isPermissionAllowed(permission, origin));
  defaultSession.setPermissionRequestHandler((_contents, permission, callback, { requestingUrl }) =>
    callback(isPermissionAllowed(permission, requestingUrl)),
  );
  // Outside macOS, Chromium would fetch dictionaries from Google.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.on('will-download', (event, item) => {
    if (!isExportUrl(item.getURL())) return event.preventDefault();
    item.setSaveDialogOptions({ defaultPath: join(app.getPath('downloads'), item.getFilename()) });
  });
}

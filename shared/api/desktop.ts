/** Something that the native menu, the tray or a notification asks of the dashboard. */
export type DesktopCommand =
  | { name: 'new-plan' | 'settings' | 'inbox' | 'palette' | 'demo' }
  | { name: 'open-repository'; path: string }
  | { name: 'show-task'; repo: string; key: string };

/** What the preload puts on `window.jefeDesktop`. A browser has none. */
export interface DesktopBridge {
  chooseDirectory(): Promise<string | null>;
  onCommand(listener: (command: DesktopCommand) => void): () => void;
}

/** The dashboard posts this message to its own window with a MessagePort; the preload hands the port on. */
export const API_PORT_MESSAGE = 'jefe:api-port';

/** In a browser, the API's WebSocket is at this path, with `?token=`. The page gets the token as `?token=` too. */
export const API_SOCKET_PATH = '/api';

/** The IPC channels between the preload and the main process. */
export const CHANNELS = {
  apiPort: 'jefe:api-port',
  chooseDirectory: 'jefe:choose-directory',
  command: 'jefe:command',
} as const;

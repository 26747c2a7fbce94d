import { app, dialog, powerMonitor, type Event } from 'electron';
import { getQuitConfirmation, type Workload } from '../workload.ts';

async function confirmQuit(workload: Workload): Promise<boolean> {
  const question = getQuitConfirmation(workload);
  if (!question) return true;
  const buttons = ['Quit', 'Cancel'];
  const { response } = await dialog.showMessageBox({
    ...question,
    type: 'question',
    buttons,
    defaultId: 1,
    cancelId: 1,
  });
  return response === 0;
}

/** Defers each quit until the user confirms it and `stop` resolves. */
export function registerQuitHandlers(workload: () => Workload, stop: () => Promise<void>): void {
  let phase: 'open' | 'asking' | 'stopping' | 'stopped' = 'open';

  async function stopAndQuit(): Promise<void> {
    if (phase === 'stopping' || phase === 'stopped') return;
    phase = 'stopping';
    await stop().catch(console.error);
    phase = 'stopped';
    app.quit();
  }

  async function requestQuit(): Promise<void> {
    phase = 'asking';
    if (await confirmQuit(workload())) await stopAndQuit();
    else if (phase === 'asking') phase = 'open';
  }

  app.on('before-quit', (event) => {
    if (phase !== 'stopped') event.preventDefault();
    // Deferred, because Electron ignores a second quit that starts inside this handler.
    if (phase === 'open') setImmediate(() => phase === 'open' && void requestQuit());
  });
  // A system shutdown skips the confirmation. Electron documents an event for this listener, but its types omit it.
  powerMonitor.on('shutdown', (event?: Event) => {
    // Asks the system to wait until the agents' work is saved.
    event?.preventDefault();
    void stopAndQuit();
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stopAndQuit());
}

import { constants } from 'node:os';

export const EXIT = { success: 0, failed: 1, usage: 2 } as const;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const EXIT_DELAY_MS = 100;

export function setExitStatus(passed: boolean): void {
  if (!passed) process.exitCode = EXIT.failed;
}

/**
 * Resolves with the first of `STOP_SIGNALS`. Later signals are ignored, because npm forwards a Ctrl-C that this process
 * also receives.
 */
export function waitForStopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => STOP_SIGNALS.forEach((signal) => process.on(signal, () => resolve(signal))));
}

export function getSignalExitCode(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/**
 * Flushes the output and lets the process exit. `process.exit` is only a fallback for open handles: on Node 24 it
 * deadlocks with a background compilation that waits for garbage collection.
 */
export async function exitProcess(): Promise<void> {
  // Writes to a pipe can be asynchronous, and `process.exit` would truncate them.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  setTimeout(() => process.exit(), EXIT_DELAY_MS).unref();
}

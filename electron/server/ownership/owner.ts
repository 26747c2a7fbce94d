import type { CallHandler } from '../calls.ts';

export interface ApiHostOptions {
  /** `server` for the desktop app and `jefe serve`; `command` for a process that exits when its work is done. */
  mode: 'server' | 'command';
}

/** The process that handles a repository's calls, local or remote. */
export interface Owner {
  /** The checkout that it opened. */
  root: string;
  handleCall: CallHandler;
  isGone(): boolean;
  /** Closes after all work that depends on this process finishes. Calls `onWait` if the wait is noticeable. */
  finish(onWait: () => void): Promise<void>;
  /** Closes immediately. Stops agents and retains their changes. */
  close(): Promise<void>;
}

/** The WebSocket close code of an owner that responded to every mutation that it started. */
export const CLEAN_SHUTDOWN_CODE = 4000;

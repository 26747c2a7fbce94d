import { join } from 'node:path';
import type { Workspace } from '#electron/workspaces/workspace.ts';

/** A workspace's directories outside its tree. Each is emptied before the next tree, except as `setup` left it. */
export interface ScratchPaths {
  /** The sandbox's `/tmp`. */
  temporaryDirectory: string;
  /** Receives what a sandboxed command creates in the home directory. */
  homeDirectory: string;
  /** Files that Jefe passes to a command or reads back, such as a commit message. */
  exchangeDirectory: string;
}

export function getScratchPaths({ scratchDirectory }: Workspace): ScratchPaths {
  return {
    temporaryDirectory: join(scratchDirectory, 'tmp'),
    homeDirectory: join(scratchDirectory, 'home'),
    exchangeDirectory: join(scratchDirectory, 'exchange'),
  };
}

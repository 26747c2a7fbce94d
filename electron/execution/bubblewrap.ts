import { lstatSync, mkdirSync, readlinkSync, rmdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { findCoveringEntry, type MountEntry } from './mount-table.ts';
import type { SandboxPolicy } from './sandbox-policy.ts';

/** Root keeps the capabilities that package managers use, and loses those that could undo a mount. */
const ROOT_CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID', 'KILL', 'NET_BIND_SERVICE'];

/** The namespaces and base mounts of every sandbox. */
export const ISOLATION_ARGUMENTS = [
  ...'--ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-ipc --die-with-parent --cap-drop ALL'.split(' '),
  ...(process.getuid?.() === 0 ? ROOT_CAPABILITIES.flatMap((name) => ['--cap-add', `CAP_${name}`]) : []),
];

/**
 * Returns where the mount point of `table[index]` is stored, if that is in a directory that commands can write. Removes
 * any link on the way: an earlier command could use one to make bubblewrap create files on the host.
 */
function clearMountPoint(table: readonly MountEntry[], index: number): string | null {
  const { path } = table[index] as MountEntry;
  const parent = findCoveringEntry(table.slice(0, index), path);
  if (parent?.type !== 'bind' || !parent.isWritable || parent.source === parent.path) return null;
  let mountPoint = parent.source;
  for (const name of relative(parent.path, path).split(sep)) {
    mountPoint = join(mountPoint, name);
    if (lstatSync(mountPoint, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(mountPoint);
  }
  return mountPoint;
}

function getMountArguments(entry: MountEntry, emptyFile: string): string[] {
  // `-try`, because an entry of the home directory may be deleted at any time.
  if (entry.type === 'bind') return [entry.isWritable ? '--bind' : '--ro-bind-try', entry.source, entry.path];
  if (entry.type === 'symlink') return [];
  const isDirectory = statSync(entry.path, { throwIfNoEntry: false })?.isDirectory();
  return isDirectory ? ['--tmpfs', entry.path] : ['--ro-bind', emptyFile, entry.path];
}

export interface BubblewrapCommand {
  /** The program and its arguments, to be followed by the command to run. */
  prefix: string[];
  /** Removes the empty directories that served as mount points. */
  removeMountPoints(): void;
}

/** Prepares the mount points of `table` and returns the command line that enters the sandbox. */
export function prepareBubblewrap(policy: SandboxPolicy, table: readonly MountEntry[]): BubblewrapCommand {
  const emptyFile = join(dirname(policy.scratch.homeDirectory), 'empty');
  writeFileSync(emptyFile, '');
  const newMountPoints: string[] = [];
  for (const [index, entry] of table.entries()) {
    const mountPoint = clearMountPoint(table, index);
    if (!mountPoint || lstatSync(mountPoint, { throwIfNoEntry: false })) continue;
    if (entry.type === 'symlink') {
      mkdirSync(dirname(mountPoint), { recursive: true });
      symlinkSync(readlinkSync(entry.path), mountPoint);
    } else if (entry.path.startsWith(`${policy.workingDirectory}/`)) newMountPoints.push(mountPoint);
  }
  return {
    prefix: [
      'bwrap',
      ...ISOLATION_ARGUMENTS,
      ...(policy.hasNetwork ? [] : ['--unshare-net']),
      ...table.flatMap((entry) => getMountArguments(entry, emptyFile)),
      '--chdir',
      policy.workingDirectory,
      '--',
    ],
    removeMountPoints() {
      for (const path of newMountPoints) {
        try {
          rmdirSync(path);
        } catch {
          // The next reset of the workspace removes it.
        }
      }
    },
  };
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import { getErrorMessage } from '#shared/util/errors.ts';
import type { SandboxStatus } from '#shared/domain/sandbox.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { ISOLATION_ARGUMENTS } from './bubblewrap.ts';
import { SEATBELT_PROGRAM } from './seatbelt.ts';

const PROBE_TIMEOUT_MS = 10_000;

const INSTALL_COMMANDS = {
  'apt-get': 'sudo apt-get install bubblewrap socat',
  dnf: 'sudo dnf install bubblewrap socat',
  pacman: 'sudo pacman -S bubblewrap socat',
  zypper: 'sudo zypper install bubblewrap socat',
  apk: 'sudo apk add bubblewrap socat',
};

/** Returns the program's error message, or null if it exits with 0. */
function findProbeError(program: string, args: readonly string[]): Promise<string | null> {
  return promisify(execFile)(program, args, { timeout: PROBE_TIMEOUT_MS }).then(
    () => null,
    (error: { stderr?: string }) => getFirstLine(error.stderr || getErrorMessage(error)),
  );
}

/** Ubuntu 24.04 allows user namespaces only to programs whose AppArmor profile names them. */
function getAppArmorCommand(program: string): string {
  const profile = `abi <abi/4.0>, profile bwrap ${program} flags=(unconfined) { userns, }`;
  return `echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
}

async function probeBubblewrap(): Promise<SandboxStatus> {
  const program = await which('bwrap', { nothrow: true });
  if (!program) {
    const command = Object.entries(INSTALL_COMMANDS).find(([manager]) => which.sync(manager, { nothrow: true }));
    return { kind: 'none', reason: 'bubblewrap is not installed', installCommand: command?.[1] ?? null };
  }
  const error = await findProbeError(program, [...ISOLATION_ARGUMENTS, '--unshare-net', '/bin/sh', '-c', ':']);
  if (error === null) return { kind: 'bubblewrap', reason: null, installCommand: null };
  const isAppArmor = /uid map: Permission denied|RTM_NEWADDR/.test(error);
  return {
    kind: 'none',
    reason: `bubblewrap cannot create a sandbox on this system (${error})`,
    installCommand: isAppArmor ? getAppArmorCommand(program) : null,
  };
}

async function probeSandbox(): Promise<SandboxStatus> {
  if (process.platform === 'linux') return probeBubblewrap();
  if (process.platform !== 'darwin')
    return { kind: 'none', reason: `Jefe has no sandbox for ${process.platform}`, installCommand: null };
  const error = await findProbeError(SEATBELT_PROGRAM, ['-p', '(version 1)(allow default)', '/usr/bin/true']);
  return error === null
    ? { kind: 'seatbelt', reason: null, installCommand: null }
    : { kind: 'none', reason: `Seatbelt cannot create a sandbox (${error})`, installCommand: null };
}

const cachedStatuses = new Map<string | undefined, Promise<SandboxStatus>>();

/** Starts an empty sandbox to see whether one works. Only a success is cached, so that an install takes effect at once. */
export async function getSandboxStatus(): Promise<SandboxStatus> {
  const { PATH } = process.env;
  const probe = cachedStatuses.get(PATH) ?? probeSandbox();
  cachedStatuses.set(PATH, probe);
  const status = await probe;
  if (status.kind === 'none') cachedStatuses.delete(PATH);
  return status;
}

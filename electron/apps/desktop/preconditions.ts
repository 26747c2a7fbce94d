export interface Host {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  isRoot: boolean;
}

export function getCurrentHost(): Host {
  return { platform: process.platform, env: process.env, isRoot: process.getuid?.() === 0 };
}

/** Returns the reason that `Host` cannot open a window, or null. Starts and downloads nothing. */
export function findUnmetPrecondition({ platform, env, isRoot }: Host): string | null {
  if (env.JEFE_NO_DESKTOP) return 'JEFE_NO_DESKTOP is set';
  if (platform === 'darwin' || platform === 'win32') return env.SSH_CONNECTION ? 'this is an SSH session' : null;
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return 'there is no display';
  return isRoot ? "Electron's sandbox does not run as root" : null;
}

/** Explains an exit before the window opened, from what Electron wrote to stderr. */
export function diagnoseStartupFailure(log: string): string {
  if (/SUID sandbox helper|No usable sandbox|Failed to move to new namespace/.test(log)) {
    return "this system blocks Electron's sandbox, as Ubuntu 24.04 and later do (Jefe's .deb has the AppArmor profile that allows it)";
  }
  if (/Missing X server|Failed to connect to Wayland display/.test(log)) return 'the display cannot be reached';
  const library = /error while loading shared libraries: ([^:]+)/.exec(log)?.[1];
  if (library) return `Electron needs the library ${library}, which is not installed`;
  return 'Electron stopped before its window opened';
}

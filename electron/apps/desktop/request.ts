import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { DesktopCommand } from '#shared/api/desktop.ts';

/** The arguments of a launch. A second instance forwards them to the first. */
export interface LaunchRequest {
  repo?: string;
  demo?: boolean;
}

/** Marks a launch by the command line, which already has the user's environment and waits for `OPENED_LINE`. */
export const FROM_TERMINAL = '--from-terminal';
export const OPENED_LINE = 'jefe: window open';

export function formatLaunchArguments({ repo, demo }: LaunchRequest): string[] {
  return [...(repo ? [`--repo=${resolve(repo)}`] : []), ...(demo ? ['--demo'] : [])];
}

/** Chromium and the desktop add switches of their own, so unknown ones are ignored. */
export function parseLaunchArguments(args: string[], cwd: string): LaunchRequest {
  const options = { repo: { type: 'string' }, demo: { type: 'boolean' } } as const;
  const { repo, demo } = parseArgs({ args, options, strict: false }).values;
  return { repo: typeof repo === 'string' && repo ? resolve(cwd, repo) : undefined, demo: demo === true };
}

export function getLaunchCommand({ repo, demo }: LaunchRequest): DesktopCommand | undefined {
  if (demo) return { name: 'demo' };
  return repo ? { name: 'open-repository', path: repo } : undefined;
}

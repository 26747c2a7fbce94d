import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { execa } from 'execa';
import type { Api } from '#shared/api/contract.ts';
import { distDirectory } from '#electron/platform/fs/locations.ts';
import './environment.ts';

export const cliPath = join(distDirectory, 'cli.js');

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface CliResult {
  /** Null when a signal terminated the process. */
  code: number | null;
  stdout: string;
  stderr: string;
  /** Stdout, parsed. */
  readonly json: any;
}

/** Starts the built command line. The caller must await `ended` or call `stop`. */
export function startCli(args: string[], { cwd = process.env.JEFE_TEST_SANDBOX, env, input = '' }: CliOptions = {}) {
  if (!existsSync(cliPath)) throw new Error(`${cliPath} is missing. Run "npm run build".`);
  const child = execa(process.execPath, [cliPath, ...args], {
    cwd,
    env,
    input,
    reject: false,
    buffer: false,
    forceKillAfterDelay: false,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  let hasEnded = false;

  const ended = child.then(({ exitCode }): CliResult => {
    hasEnded = true;
    return {
      code: exitCode ?? null,
      ...output,
      get json() {
        if (output.stdout === '') throw new Error(`jefe ${args.join(' ')} printed no data:\n${output.stderr}`);
        return JSON.parse(output.stdout);
      },
    };
  });

  return {
    pid: child.pid!,
    ended,
    /** Waits until stdout or stderr matches. */
    async waitForOutput(pattern: RegExp) {
      for (; ; await sleep(20)) {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) return match;
        if (hasEnded) throw new Error(`jefe ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      }
    },
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

/** Runs the built command line until it exits. A non-zero exit is a result, not an error. */
export const runCli = (args: string[], options?: CliOptions) => startCli(args, options).ended;

/** `const jefe = createCliRunner(root); await jefe('status', '--json')` */
export const createCliRunner =
  (cwd: string, env?: CliOptions['env']) =>
  (...args: string[]) =>
    runCli(args, { cwd, env });

/** Starts `jefe serve`; `url` contains the token. */
export async function serveCli(args: string[] = [], options?: CliOptions) {
  const server = startCli(['serve', ...args], options);
  return { ...server, url: new URL((await server.waitForOutput(/(http:\S+)\n/))[1]!) };
}

/** Connects over WebSocket, like the dashboard, to the API at the `url` that `jefe serve` printed. */
export function connectApi(url: URL) {
  const websocket = new WebSocket(`ws://${url.host}/api?token=${url.searchParams.get('token')}`);
  return createORPCClient(new RPCLink({ websocket })) as Api;
}

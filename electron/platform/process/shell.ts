import { getErrorMessage } from '#shared/util/errors.ts';
import type { Environment } from './environment.ts';
import { superviseProcess, OutputLimitError, type OutputHandler } from './supervise.ts';

export interface ShellCommand {
  /** A string runs through the shell; a list is a program and its arguments. */
  command: string | readonly string[];
  cwd: string;
  /** Overrides Jefe's environment. An undefined value removes the variable. */
  env: Environment;
  /** The repository's git directory. */
  repository: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** Standard output and standard error alike. */
  onOutput: OutputHandler;
}

export interface ShellResult {
  /** Null unless the command exited by itself. */
  code: number | null;
  ended: 'exited' | 'timed_out' | 'aborted' | 'too_much_output';
}

/** Beyond this, a timer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a project's command and leaves none of its processes behind. Rejects if the shell cannot start. */
export async function runShell({ timeoutMs, signal, onOutput, ...launchOptions }: ShellCommand): Promise<ShellResult> {
  if (signal.aborted) return { code: null, ended: 'aborted' };
  const shell = superviseProcess({
    ...launchOptions,
    onStdout: onOutput,
    onStderr: onOutput,
  });
  shell.stdin.end();
  let stopped: ShellResult['ended'] | undefined;
  const createStopHandler = (reason: ShellResult['ended']) => (): void => {
    stopped ??= reason;
    shell.stop();
  };
  const timer = setTimeout(createStopHandler('timed_out'), Math.min(timeoutMs, MAX_TIMER_MS));
  const onAbort = createStopHandler('aborted');
  signal.addEventListener('abort', onAbort);
  const { code, error } = await shell.finished;
  clearTimeout(timer);
  signal.removeEventListener('abort', onAbort);
  if (error instanceof OutputLimitError) return { code: null, ended: 'too_much_output' };
  if (error !== undefined)
    throw new Error(
      `Could not run "${[launchOptions.command].flat().at(-1)}" in ${launchOptions.cwd}: ${getErrorMessage(error)}`,
    );
  return stopped ? { code: null, ended: stopped } : { code, ended: 'exited' };
}

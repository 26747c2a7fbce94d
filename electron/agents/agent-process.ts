import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { getErrorMessage } from '#shared/util/errors.ts';
import type { Environment } from '#electron/platform/process/environment.ts';
import {
  superviseProcess,
  type Exit,
  type OutputHandler,
  type Supervised,
} from '#electron/platform/process/supervise.ts';
import type { AgentStartOptions, TurnEnd } from './driver.ts';
import { classifyFailure } from './failure.ts';
import { getLastLines, createLineBuffer } from './lines.ts';
import { getInstallAdvice } from './programs.ts';

export interface AgentLaunch {
  command: string[];
  /** Overrides the agent's configured `env`. */
  env?: Environment;
  /** Standard output, in whole lines. */
  onLines: OutputHandler;
  /** Standard error, in whole lines. */
  onErrorLines?: OutputHandler;
  /** Matches the lines of standard error that are omitted from the transcript. */
  ignoredStderr?: RegExp;
  /** Asks the program to stop through its protocol, before any signal is sent. */
  cancel?(): void;
}

export interface AgentProcess extends Omit<Supervised, 'finished'> {
  /** How the turn ended, going by the process alone: `answered` stands for exit code 0. */
  finished: Promise<TurnEnd>;
}

const MAX_TAIL_LENGTH = 2_000;
const CANCEL_GRACE_PERIOD_MS = 500;

function classifyLaunchError(turn: AgentStartOptions, error: unknown): TurnEnd {
  const { syscall } = error as NodeJS.ErrnoException;
  if (!syscall?.startsWith('spawn'))
    return { kind: 'failed', message: `The agent was stopped: ${getErrorMessage(error)}.` };
  // The system gives the same error for a missing program and a missing working directory.
  return existsSync(turn.workspace)
    ? { kind: 'missing', message: getInstallAdvice(turn.agent) }
    : {
        kind: 'failed',
        message: `The workspace ${turn.workspace} no longer exists. Retry the task to create it again.`,
      };
}

function classifyExit(turn: AgentStartOptions, { code, signal, error }: Exit, outputTail: string): TurnEnd {
  if (turn.signal.aborted) return { kind: 'aborted' };
  if (error !== undefined) return classifyLaunchError(turn, error);
  if (code === 0) return { kind: 'answered' };
  const exitDescription = signal ? `was killed by ${signal}` : `exited with code ${code}`;
  return classifyFailure(turn.agent, {
    message: `The agent ${exitDescription}${outputTail ? `: ${outputTail}` : '.'}`,
  });
}

/** Starts an agent's program for one turn. Its standard error becomes notices. */
export function startAgent(turn: AgentStartOptions, launch: AgentLaunch): AgentProcess {
  const streams = {
    stdout: { buffer: createLineBuffer(), tail: '', handle: launch.onLines },
    stderr: {
      buffer: createLineBuffer(),
      tail: '',
      async handle(lines: string): Promise<void> {
        const text = stripVTControlCharacters(lines)
          .split('\n')
          .filter((line) => !launch.ignoredStderr?.test(line))
          .join('\n')
          .trimEnd();
        if (text) await turn.emit({ type: 'notice', text });
        await launch.onErrorLines?.(lines);
      },
    },
  };
  async function handleLines(stream: (typeof streams)['stdout'], lines: string): Promise<void> {
    if (lines === '') return;
    stream.tail = getLastLines(stream.tail + lines, MAX_TAIL_LENGTH);
    await stream.handle(lines);
  }
  const child = superviseProcess({
    command: launch.command,
    cwd: turn.workspace,
    env: { ...turn.agent.env, ...launch.env, ...turn.env },
    repository: turn.repository,
    onStdout: (text) => handleLines(streams.stdout, streams.stdout.buffer.push(text)),
    onStderr: (text) => handleLines(streams.stderr, streams.stderr.buffer.push(text)),
  });
  function abort(): void {
    launch.cancel?.();
    child.stop(launch.cancel ? CANCEL_GRACE_PERIOD_MS : 0);
  }
  turn.signal.addEventListener('abort', abort);
  if (turn.signal.aborted) child.stop();

  async function finish(): Promise<TurnEnd> {
    const exit = await child.finished;
    turn.signal.removeEventListener('abort', abort);
    for (const stream of Object.values(streams)) await handleLines(stream, stream.buffer.flush());
    // Only a command agent's standard output is prose. Its earlier lines describe the work, which may mention a 401.
    const lastLine = turn.agent.type === 'command' ? streams.stdout.tail.trim().split('\n').at(-1) : '';
    return classifyExit(
      turn,
      exit,
      stripVTControlCharacters([lastLine, streams.stderr.tail.trim()].filter(Boolean).join('\n')),
    );
  }

  return { stdin: child.stdin, stop: child.stop, finished: finish() };
}

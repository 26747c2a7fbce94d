import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { spawn } from 'cross-spawn';
import { taskkill } from 'taskkill';
import { LIMITS } from '#shared/util/limits.ts';
import { buildChildEnvironment, type Environment } from './environment.ts';
import { trackProcessTree } from './process-tree.ts';
import { RUN_TAGS_VARIABLE, buildChildRunTags, createRunTag } from './run-tags.ts';
import { createProcessLister } from './table.ts';

/** Reading pauses until a returned promise settles, which applies backpressure to the program. */
export type OutputHandler = (text: string) => void | Promise<void>;

export interface Launch {
  /** A string runs through the shell; a list is a program and its arguments. */
  command: string | readonly string[];
  cwd: string;
  env: Environment;
  repository: string;
  onStdout: OutputHandler;
  onStderr: OutputHandler;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why it could not start, or what an output handler threw. */
  error?: unknown;
}

export interface Supervised {
  stdin: Writable;
  /** Waits `gracePeriodMs` for the program to exit, then sends SIGTERM, then SIGKILL. */
  stop(gracePeriodMs?: number): void;
  /** Settles when the program and all that it started have gone, and its output has been handled. Never rejects. */
  finished: Promise<Exit>;
}

export class OutputLimitError extends Error {
  override name = 'OutputLimitError';
}

const GRACE_MS = 2_000;
const DRAIN_CHECK_MS = 100;
const DRAIN_CHECKS = 10;
const WINDOWS = process.platform === 'win32';

const MAX_UNSCHEDULED_CHUNK_LENGTH = 4096;
let lastYield = Promise.resolve();

/** Gives each caller its own event loop iteration, so that a backlog in many pipes does not block the loop. */
function yieldToEventLoop(): Promise<void> {
  return (lastYield = lastYield.then(() => setImmediate()));
}

/** Starts a process and tracks its descendants. Throws on an invalid argument, such as one with a NUL. */
export function superviseProcess(launch: Launch): Supervised {
  const runTag = createRunTag(launch.repository);
  const [program = '', ...args] = typeof launch.command === 'string' ? [launch.command] : launch.command;
  const child = spawn(program, args, {
    cwd: launch.cwd,
    env: buildChildEnvironment({ ...launch.env, PWD: launch.cwd, [RUN_TAGS_VARIABLE]: buildChildRunTags(runTag) }),
    shell: typeof launch.command === 'string',
    // Its own process group, so that members can be told apart and Ctrl-C reaches Jefe alone.
    detached: !WINDOWS,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  // A program may exit without reading its input; its exit code then says why.
  child.stdin.on('error', () => undefined);
  const list = child.pid ? createProcessLister(child.pid) : async () => [];
  const processTree = trackProcessTree(list, ({ group, runTags }) => group === child.pid || runTags.includes(runTag));

  let error: unknown;
  let running = true;
  let outputBytes = 0;
  let activeHandlerCount = 0;
  const timers: NodeJS.Timeout[] = [];

  function kill(signal: NodeJS.Signals): void {
    if (WINDOWS && child.pid) taskkill(child.pid, { tree: true, force: true }).catch(() => child.kill());
    else child.kill(signal);
  }

  function stop(gracePeriodMs = 0): void {
    if (!running) return;
    // Track descendants while their parents run: one that cleared its environment has no run tag.
    void processTree
      .find()
      .catch(() => undefined)
      .then(() => {
        if (running)
          timers.push(
            setTimeout(kill, gracePeriodMs, 'SIGTERM'),
            setTimeout(kill, gracePeriodMs + GRACE_MS, 'SIGKILL'),
          );
      });
  }

  async function readStream(stream: Readable, handle: OutputHandler): Promise<void> {
    for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
      if (error !== undefined) continue;
      activeHandlerCount++;
      try {
        outputBytes += Buffer.byteLength(text);
        if (outputBytes > LIMITS.outputBytes)
          throw new OutputLimitError(`it printed over ${LIMITS.outputBytes / 2 ** 20} MiB`);
        if (text.length > MAX_UNSCHEDULED_CHUNK_LENGTH) await yieldToEventLoop();
        await handle(text);
      } catch (thrown) {
        error = thrown;
        stop();
      }
      activeHandlerCount--;
    }
  }

  async function finish(): Promise<Exit> {
    const reading = Promise.allSettled([
      readStream(child.stdout, launch.onStdout),
      readStream(child.stderr, launch.onStderr),
    ]);
    const exit = await new Promise<Exit>((resolve) => {
      child.on('exit', (code, signal) => resolve({ code, signal }));
      child.on('error', (failure) => resolve({ code: null, signal: null, error: failure }));
    });
    running = false;
    timers.forEach(clearTimeout);
    await processTree.terminate().catch((failure: unknown) => (error ??= failure));
    // A process that left the tree and cleared its environment may still have the pipes open.
    let checks = 0;
    const drain = setInterval(() => {
      if (activeHandlerCount === 0 && ++checks > DRAIN_CHECKS)
        [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
    }, DRAIN_CHECK_MS);
    await reading;
    clearInterval(drain);
    child.stdin.destroy();
    return { error, ...exit };
  }

  return { stdin: child.stdin, stop, finished: finish() };
}

import * as z from 'zod';
import { getErrorMessage } from '#shared/util/errors.ts';
import { startAgent, type AgentLaunch } from './agent-process.ts';
import type { AgentStartOptions, TurnEnd, TurnResult } from './driver.ts';
import { classifyFailure, NO_REASON, type Failure } from './failure.ts';
import type { Report } from './report.ts';

export interface ChannelLaunch extends Omit<AgentLaunch, 'onLines'> {
  onMessage(message: object): void | Promise<void>;
}

/** A running agent that exchanges one JSON message per line. The first call of `complete` or `fail` ends the turn. */
export interface Channel {
  send(message: object): void;
  complete(): void;
  fail(failure: Failure): void;
  /** Runs `work` concurrently with reading, as when waiting for the user. If it rejects, the turn fails. */
  runInBackground(work: Promise<unknown>): void;
  result: Promise<TurnResult>;
}

/** Time for a program to save its conversation once its input is closed. */
const EXIT_GRACE_PERIOD_MS = 2_000;
const UNFINISHED: TurnEnd = { kind: 'failed', message: 'The agent exited before it had finished its turn.' };

function parseObject(line: string): object | null {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as object) : null;
  } catch {
    return null;
  }
}

function convertError(error: unknown): TurnEnd {
  if (!(error instanceof z.ZodError)) return { kind: 'failed', message: getErrorMessage(error) || NO_REASON };
  const violations = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
  return {
    kind: 'failed',
    message: `Jefe cannot read a message from the agent (${violations}). Check the agent's "type" and version.`,
  };
}

export function openChannel(turn: AgentStartOptions, report: Report, launch: ChannelLaunch): Channel {
  let protocolEnd: TurnEnd | undefined;
  const agent = startAgent(turn, {
    ...launch,
    cancel() {
      launch.cancel?.();
      agent.stdin.end();
    },
    async onLines(lines) {
      for (const line of lines.split('\n').map((text) => text.trim())) {
        const message = parseObject(line);
        if (message) await launch.onMessage(message);
        else if (line) await report.emitNotice(line);
      }
    },
  });

  function endTurn(end: TurnEnd): void {
    if (protocolEnd || turn.signal.aborted) return;
    protocolEnd = end;
    if (end.kind !== 'answered') launch.cancel?.();
    agent.stdin.end();
    agent.stop(EXIT_GRACE_PERIOD_MS);
  }

  async function finish(): Promise<TurnResult> {
    const exited = await agent.finished;
    await report.flushLine();
    const end = protocolEnd ?? (exited.kind === 'answered' ? UNFINISHED : exited);
    return { end, ...report.getPartialResult(), launched: launch.command };
  }

  return {
    send(message) {
      if (agent.stdin.writable) agent.stdin.write(`${JSON.stringify(message)}\n`);
    },
    complete: () => endTurn({ kind: 'answered' }),
    fail: (failure) => endTurn(classifyFailure(turn.agent, failure)),
    runInBackground: (work) => void work.catch((error: unknown) => endTurn(convertError(error))),
    result: finish(),
  };
}

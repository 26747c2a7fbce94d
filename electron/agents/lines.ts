import { LIMITS } from '#shared/util/limits.ts';
import { OutputLimitError } from '#electron/platform/process/supervise.ts';

export interface LineBuffer {
  /** The lines that `chunk` completes, each with its line feed. */
  push(chunk: string): string;
  /** What is left when the stream ends. */
  flush(): string;
}

/** Unlike readline, this breaks at line feeds only, and throws on a line over `maxBytes`. */
export function createLineBuffer(maxBytes: number = LIMITS.agentLineBytes): LineBuffer {
  let pending = '';
  let pendingBytes = 0;

  function flush(): string {
    const text = pending;
    pending = '';
    pendingBytes = 0;
    return text;
  }

  function push(chunk: string): string {
    const end = chunk.lastIndexOf('\n') + 1;
    const lines = end === 0 ? '' : flush() + chunk.slice(0, end);
    const rest = chunk.slice(end);
    pending += rest;
    pendingBytes += Buffer.byteLength(rest);
    if (pendingBytes <= maxBytes) return lines;
    flush();
    throw new OutputLimitError(`it printed a line of over ${maxBytes / 2 ** 20} MiB`);
  }

  return { push, flush };
}

/** The end of a text, from the start of a line where there is one, so that no secret is split. */
export function getLastLines(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const tail = text.slice(-maxLength);
  return tail.slice(tail.trimEnd().indexOf('\n') + 1);
}

/** Room for the largest plan that a planner may answer with. */
const MAX_ANSWER_LENGTH = 4 * 2 ** 20;

export interface AnswerBuffer {
  add(text: string): void;
  getText(): string;
}

/** Keeps the end of an answer, however much is added. */
export function createAnswerBuffer(): AnswerBuffer {
  let buffer = '';
  return {
    add(text) {
      buffer += text;
      if (buffer.length > 2 * MAX_ANSWER_LENGTH) buffer = getLastLines(buffer, MAX_ANSWER_LENGTH);
    },
    getText: () => getLastLines(buffer, MAX_ANSWER_LENGTH).trim(),
  };
}

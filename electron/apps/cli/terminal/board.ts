import cliTruncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import { createLineRenderer, type Line } from './output.ts';

const REDRAW_MS = 200;

/** Lines at the bottom of a terminal that are redrawn in place. */
export interface Board {
  /** Clears the board and suspends redrawing while `work` prints or prompts. */
  suspend<Value>(work: () => Value | Promise<Value>): Promise<Value>;
  close(): void;
}

/** `draw` is given the number of lines that fit. */
export function openBoard(draw: (height: number) => Line[]): Board {
  const stream = process.stderr;
  const update = createLogUpdate(stream, { showCursor: true });
  const paint = createLineRenderer(stream);
  let interruptions = 0;

  const timer = setInterval(() => {
    if (interruptions > 0) return;
    const lines = draw((stream.rows || 24) - 1).map((line) => cliTruncate(paint(line), (stream.columns || 80) - 1));
    if (lines.length > 0) update(lines.join('\n'));
  }, REDRAW_MS);

  return {
    async suspend(work) {
      if (interruptions++ === 0) update.clear();
      try {
        return await work();
      } finally {
        interruptions--;
      }
    },
    close() {
      clearInterval(timer);
      if (interruptions === 0) update.clear();
    },
  };
}

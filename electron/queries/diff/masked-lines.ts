import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import { DIFF_LIMITS } from './limits.ts';

/** A private key is recognised only whole, so this many lines on each side are read along with those asked for. */
const CONTEXT_LINE_COUNT = 128;

function truncateLine(line: string): string {
  const { shownLineLength } = DIFF_LIMITS;
  return line.length > shownLineLength ? `${line.slice(0, shownLineLength)} … [line truncated]` : line;
}

export async function readMaskedLines(lines: readonly string[], from: number, to: number): Promise<string[]> {
  const start = Math.max(0, from - CONTEXT_LINE_COUNT);
  const around = lines.slice(start, to + CONTEXT_LINE_COUNT);
  // Without their first characters the lines read as they do in the file, which is what the rules expect.
  const masked = (await maskSecrets(around.map((line) => line.slice(1)).join('\n'))).split('\n');
  return lines.slice(from, to).map((line, index) => truncateLine(line.charAt(0) + masked[from - start + index]));
}

import { joinShellWords, splitShellWords } from '#shared/util/shell-words.ts';
import type { Notation } from '#renderer/ui/ParsedText.tsx';

/** A program and its arguments, quoted as in a shell. Text that cannot be split stays text, which is invalid. */
export const COMMAND_LINE: Notation = {
  format: (value) => (Array.isArray(value) ? joinShellWords(value) : String(value ?? '')),
  parse: (text) => (text.trim() ? (splitShellWords(text) ?? text) : undefined),
};

export function findQuotingError(value: unknown): string | undefined {
  return typeof value === 'string'
    ? 'A quote is not closed, or a backslash ends the line. Close the quote or remove the backslash.'
    : undefined;
}

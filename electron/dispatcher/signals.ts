import { listContentWords } from '#shared/util/words.ts';

export const FAILURE_MARKER = 'ROLE_EXECUTION_FAILED';

/** The question in an answer whose last paragraph starts with `QUESTION:`. */
export function parseQuestion(answer: string): string | null {
  const lastParagraph =
    answer
      .trim()
      .slice(-4_000)
      .split(/\n\s*\n/)
      .at(-1) ?? '';
  return /^[*_]*QUESTION[*_]*:[*_]*\s*(\S.*)/ms.exec(lastParagraph)?.[1]?.trim() ?? null;
}

/** Only at the start of a line: an answer may quote the marker, as the prompt does. */
export function findFailureMarker(answer: string): string | null {
  return new RegExp(`^[ \\t#>*_\`[]*(${FAILURE_MARKER}\\b.*)$`, 'm').exec(answer)?.[1] ?? null;
}

export interface Answer {
  text: string;
  launched: readonly string[];
  toolCalls: number;
  changedFiles: boolean;
  readOnly: boolean;
  /** A script may change files without printing anything; a model must describe its work. */
  isScript: boolean;
  acceptance: readonly string[];
}

/** Why an answer shows that the role failed, whatever it claims; null when it does not. */
export function findRoleFailure(answer: Answer): string | null {
  const text = answer.text.trim();
  const normalizeCommand = (words: string): string =>
    words
      .replace(/^\$ |["'`]/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  const hasScriptOutput = answer.isScript && answer.changedFiles;
  if (!text && !hasScriptOutput) return 'gave an empty answer';
  const launch = normalizeCommand(answer.launched.join(' '));
  if (
    launch &&
    text.length < launch.length * 4 &&
    text.split('\n').every((line) => !line.trim() || normalizeCommand(line) === launch) &&
    text
  ) {
    return 'only echoed its own launch command';
  }
  if (!answer.readOnly && !answer.changedFiles && answer.toolCalls === 0) return 'showed no evidence of work';
  const expectedWords = new Set(answer.acceptance.flatMap((sentence) => listContentWords(sentence)));
  if (
    hasScriptOutput ||
    expectedWords.size === 0 ||
    listContentWords(text.slice(-100_000)).some((word) => expectedWords.has(word))
  )
    return null;
  return 'gave an answer that addresses no acceptance sentence';
}

import colours from 'picocolors';
import { escapeControls, sanitizeText } from './safe-text.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Text with an optional style. The style is separate, so that one function can sanitize all text. */
export type Span = string | { text: string; style?: Style };
export type Line = Span | Span[];

export const getSpanText = (span: Span): string => (typeof span === 'string' ? span : span.text);
export const getSpanStyle = (span: Span): Style | undefined => (typeof span === 'string' ? undefined : span.style);
export const styleDim = (text: string): Span => ({ text, style: 'dim' });
export const styleBold = (text: string): Span => ({ text, style: 'bold' });

export function createLineRenderer(stream: NodeJS.WriteStream): (line: Line) => string {
  const palette = colours.createColors(stream.isTTY === true && stream.hasColors());
  const render = (span: Span): string => palette[getSpanStyle(span) ?? 'reset'](sanitizeText(getSpanText(span)));
  return (line) => [line].flat().map(render).join('');
}

function write(stream: NodeJS.WriteStream, lines: readonly Line[]): void {
  const render = createLineRenderer(stream);
  stream.write(lines.map((line) => `${render(line)}\n`).join(''));
}

/** The command's result, on stdout. */
export function printLines(lines: readonly Line[]): void {
  write(process.stdout, lines);
}

/** Progress, warnings and advice, on stderr. */
export function printToStderr(line: Line): void {
  write(process.stderr, [line]);
}

export function formatWarning(text: string): Line {
  return [{ text: 'warning: ', style: 'yellow' }, text];
}

export function formatJson(value: unknown): string {
  return `${escapeControls(JSON.stringify(value, null, 2))}\n`;
}

/** Prints the data for a script, or the lines for a person. */
export function printResult({ json }: { json?: boolean }, data: unknown, lines: () => readonly Line[]): void {
  if (json) process.stdout.write(formatJson(data));
  else printLines(lines());
}

/** Writes `text` to stdout: unchanged for a file or pipe, with control characters escaped for a terminal. */
export function printDocument(text: string): void {
  process.stdout.write(process.stdout.isTTY ? escapeControls(text) : text);
}

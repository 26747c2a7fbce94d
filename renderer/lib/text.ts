import { INVISIBLE_CHARACTERS } from '#shared/util/text.ts';
import type { Finding } from '#shared/domain/gate.ts';

const CONTROL_PICTURES = 0x2400;

/** What a reviewer reads must be what a compiler reads. */
export function escapeInvisible(text: string): string {
  return text.replace(INVISIBLE_CHARACTERS, (character) => {
    const code = character.charCodeAt(0);
    if (code < 0x20) return String.fromCharCode(CONTROL_PICTURES + code);
    return `‹U+${code.toString(16).toUpperCase().padStart(4, '0')}›`;
  });
}

const MAX_ROW_LENGTH = 2_000;
const ROW = new RegExp(`[^]{1,${MAX_ROW_LENGTH}}`, 'gu');

/** A very long line becomes several rows, so that no single row is costly to lay out. */
export function splitIntoRows(text: string): string[] {
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.flatMap((line) => (line.length > MAX_ROW_LENGTH ? (line.match(ROW) ?? []) : line));
}

export function formatLocation({ path = '', line }: Pick<Finding, 'path' | 'line'>): string {
  return escapeInvisible(line ? `${path}:${line}` : path);
}

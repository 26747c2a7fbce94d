import { stripVTControlCharacters } from 'node:util';
import { INVISIBLE_CHARACTERS } from '#shared/util/text.ts';

const UNSAFE = new RegExp(`(?!\\r?\\n)${INVISIBLE_CHARACTERS.source}`, 'gu');

/** Replaces each control or invisible character with its `\uXXXX` escape, which is also valid inside a JSON string. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Strips ANSI sequences from `text`, and escapes the remaining control characters. */
export function sanitizeText(text: string): string {
  return escapeControls(text.includes('\u001b') ? stripVTControlCharacters(text) : text);
}

export function sanitizeLine(text: string): string {
  return sanitizeText(text).replace(/\s+/g, ' ').trim();
}

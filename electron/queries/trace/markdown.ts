import { stripVTControlCharacters } from 'node:util';

/** An underscore inside a word is no emphasis, and names are easier to read without the backslash. */
const MARKUP = /[\\`*[\]<>|&~#$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** On GitHub this would notify someone. */
const MENTION = /((?<![\w@])@[\w/@-]+)/;

function stripControls(value: string): string {
  return stripVTControlCharacters(value).replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Escapes untrusted `value` as one line of plain Markdown text, for inline use or a table cell. */
export function escapeText(value: string): string {
  const parts = stripControls(value).replace(/\s+/g, ' ').trim().split(MENTION);
  return parts.map((part, index) => (index % 2 ? `\`${part}\`` : part.replace(MARKUP, '\\$&'))).join('');
}

/** Wraps untrusted `value` in a code fence that it cannot close. */
export function formatCodeBlock(value: string): string {
  const content = stripControls(value).trim();
  const longestRun = (content.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${content}\n${fence}`;
}

/** Every cell is taken as text. Empty when there are no rows. */
export function formatTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const lines = [headings, headings.map(() => '---'), ...rows.map((row) => row.map(escapeText))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function formatBulletList(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function joinBlocks(...parts: readonly string[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Empty when it would have nothing under its heading. */
export function formatSection(heading: string, ...parts: readonly string[]): string {
  return parts.some(Boolean) ? joinBlocks(`## ${heading}`, ...parts) : '';
}

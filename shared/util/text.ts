/** "a, b and c", or "a, b, c and 4 more". */
export function formatList(items: readonly string[], maxCount = 3): string {
  const shown = items.length > maxCount + 1 ? [...items.slice(0, maxCount), `${items.length - maxCount} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

export function pluralize(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count < 1_000 ? count : count.toLocaleString('en-US')} ${count === 1 ? noun : nouns}`;
}

export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

export function getFirstLine(text: string, length = 200): string {
  return truncate(text.trim().split('\n', 1)[0]?.trim() ?? '', length);
}

/** Ends the text as a sentence, so that another can follow. */
export function formatSentence(text: string): string {
  return /[.!?…]$/.test(text.trim()) ? text.trim() : `${text.trim()}.`;
}

/** Control characters but for the tab, and those that have no width or reorder the text around them. */
export const INVISIBLE_CHARACTERS = /(?!\t)[\p{Cc}\u200b\u2028-\u202e\u2066-\u2069\ufeff]/gu;

export const formatBullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');

/** Joins the non-empty `parts` as paragraphs. */
export const joinSections = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

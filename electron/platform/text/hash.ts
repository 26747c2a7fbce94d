import { createHash } from 'node:crypto';

export function hashStrings(...parts: readonly string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** A readable name that is safe as a path or in a ref, and distinct for distinct texts. */
export function createSafeName(text: string, readable: string = text): string {
  const words = readable.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return [words.join('-').slice(0, 32), hashStrings(text).slice(0, 10)].filter(Boolean).join('-');
}

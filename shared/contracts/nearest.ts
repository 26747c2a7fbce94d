import { distance } from 'fastest-levenshtein';

const MAX_COMPARED_LENGTH = 64;

const normalizeName = (name: string): string => name.slice(0, MAX_COMPARED_LENGTH).toLowerCase().replace(/[-_ ]/g, '');

/** The known name that `name` most probably stands for. */
function findNearestName(name: string, validNames: Iterable<string>): string | undefined {
  const normalized = normalizeName(name);
  let best: { name: string; gap: number } | undefined;
  for (const candidate of validNames) {
    const other = normalizeName(candidate);
    // A shortened name ("dev", "deps") is nearer than its edit distance says.
    const shortened = other.startsWith(normalized) || normalized.startsWith(other);
    const gap = (distance(normalized, other) / Math.max(normalized.length, other.length, 1)) * (shortened ? 0.5 : 1);
    if (!best || gap < best.gap) best = { name: candidate, gap };
  }
  return best?.name;
}

/** The end of a sentence about an unknown name. */
export function suggestNearestName(name: string, validNames: Iterable<string>): string {
  const nearest = findNearestName(name, validNames);
  return nearest === undefined ? '' : `; the nearest is ${JSON.stringify(nearest)}`;
}

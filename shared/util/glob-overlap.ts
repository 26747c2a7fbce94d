import { expand } from 'brace-expansion';
import { LRUCache } from 'lru-cache';
import { isExclusion, normalizeGlob } from './globs.ts';

const MAX_ALTERNATIVE_COUNT = 64;

/** One way to read a glob: its segments, in which only `*`, `?` and a whole `**` are special. */
interface Reading {
  segments: string[];
  /** A plain name with an extension. Nothing is under it, unless the other glob goes through it by name. */
  isFile: boolean;
}

interface Pattern {
  /** The text before the first special character; globs whose prefixes differ cannot meet. */
  prefix: string;
  readings: Reading[];
}

function listReadings(glob: string, isPlain: boolean): Reading[] {
  // Where a glob is too subtle to compare, it is widened: an overlap may be imagined, but never missed.
  const widened = glob
    .replace(/[^/]*(?:\\|[?*+@!]\(|\|)[^/]*/g, '*')
    .replace(/\[[^/[]+?\]/g, '?')
    .replace(/[()]/g, '');
  return [...new Set([glob, widened])].map((text) => {
    const segments = text.split('/');
    const isFile = isPlain && /[^/]\.[^/.]+$/.test(text);
    return { segments: isPlain && !isFile ? [...segments, '**'] : segments, isFile };
  });
}

function parsePattern(glob: string): Pattern {
  const prefix = /^[^*?[{(\\!+@|]*/.exec(glob)?.[0] ?? '';
  const alternatives = glob.includes('{') ? [glob, ...expand(glob, { max: MAX_ALTERNATIVE_COUNT })] : [glob];
  const globs = alternatives.length > MAX_ALTERNATIVE_COUNT ? [`${prefix.replace(/[^/]*$/, '')}**`] : alternatives;
  // `src/**` matches `src` itself, so the prefix stops short of its last slash.
  return {
    prefix: prefix.replace(/\/$/, ''),
    readings: globs.flatMap((text) => listReadings(text, !/[*?]/.test(text))),
  };
}

const patterns = new LRUCache<string, Pattern>({
  max: 20_000,
  memoMethod: (glob) => parsePattern(normalizeGlob(glob)),
});
const getPattern = (glob: string): Pattern => patterns.get(glob) ?? patterns.memo(glob);

/** Whether some sequence fits both `a` and `b`, where `many` stands for any run of parts. */
function canIntersect(
  a: ArrayLike<string>,
  b: ArrayLike<string>,
  many: string,
  fit: (x: string, y: string) => boolean,
): boolean {
  // reached[j]: the parts of `a` so far and the first j parts of `b` can stand for the same sequence.
  let reached = new Uint8Array(b.length + 1);
  reached[0] = 1;
  for (let i = 0; ; i++) {
    const next = new Uint8Array(b.length + 1);
    for (let j = 0; j <= b.length; j++) {
      if (!reached[j]) continue;
      const [x, y] = [a[i], b[j]];
      if (x === many || y === many) next[j] = reached[j + 1] = 1;
      else if (x !== undefined && y !== undefined && fit(x, y)) next[j + 1] = 1;
    }
    if (i === a.length) return reached[b.length] === 1;
    reached = next;
  }
}

function canSegmentsIntersect(a: string, b: string): boolean {
  return a === b || (/[*?]/.test(a + b) && canIntersect(a, b, '*', (x, y) => x === y || x === '?' || y === '?'));
}

function canReadingsIntersect(a: Reading, b: Reading): boolean {
  const goesThrough = (file: Reading, other: Reading): boolean =>
    file.isFile && file.segments.every((segment, index) => segment === other.segments[index]);
  return goesThrough(a, b) || goesThrough(b, a) || canIntersect(a.segments, b.segments, '**', canSegmentsIntersect);
}

function listIncludedGlobs(globs: readonly string[]): readonly string[] {
  if (!globs.some(isExclusion)) return globs;
  return globs.every(isExclusion) ? ['**'] : globs.filter((glob) => !isExclusion(glob));
}

/** The first pair of globs, one from each list, that can match the same path. Exclusions are not counted. */
export function findOverlappingGlobs(a: readonly string[], b: readonly string[]): [string, string] | null {
  const others = listIncludedGlobs(b);
  for (const first of listIncludedGlobs(a)) {
    const x = getPattern(first);
    for (const second of others) {
      const y = getPattern(second);
      if (!x.prefix.startsWith(y.prefix) && !y.prefix.startsWith(x.prefix)) continue;
      if (x.readings.some((one) => y.readings.some((other) => canReadingsIntersect(one, other))))
        return [first, second];
    }
  }
  return null;
}

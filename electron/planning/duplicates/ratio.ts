import type { InterruptibleWork } from '#electron/platform/async/time-slices.ts';

/** From this length on, difflib starts no match on a character that makes up over 1% of the second text. */
const AUTOJUNK_LENGTH = 200;
/** Stretches of the first text that are long enough to pause after. */
const YIELD_RANGE_LENGTH = 500;
const ABSENT = -1;

type Range = [aLow: number, aHigh: number, bLow: number, bHigh: number];

/** Two texts as small numbers, with the indexes in `b` where a match may start as a linked list for each number. */
interface Pair {
  a: number[];
  b: number[];
  lastIndex: number[];
  previousIndex: number[];
  /** The length of the match that ends at each index of `b`, valid while `runRow` contains the row before. */
  run: number[];
  runRow: number[];
  row: number;
}

function createPair(a: number[], symbols: Map<number, number>, second: string): Pair {
  const b: number[] = [];
  const previousIndex: number[] = [];
  const lastIndex = Array<number>(symbols.size).fill(ABSENT);
  const counts = Array<number>(symbols.size).fill(0);
  for (let position = 0; position < second.length; position++) {
    const point = second.codePointAt(position)!;
    if (point > 0xffff) position++;
    const symbol = symbols.get(point) ?? ABSENT;
    previousIndex.push(symbol === ABSENT ? ABSENT : lastIndex[symbol]!);
    if (symbol !== ABSENT) {
      lastIndex[symbol] = b.length;
      counts[symbol]!++;
    }
    b.push(symbol);
  }
  if (b.length >= AUTOJUNK_LENGTH) {
    const popular = Math.floor(b.length / 100) + 1;
    for (const [symbol, count] of counts.entries()) if (count > popular) lastIndex[symbol] = ABSENT;
  }
  const zeros = (): number[] => Array<number>(b.length).fill(0);
  return { a, b, lastIndex, previousIndex, run: zeros(), runRow: zeros(), row: 0 };
}

/** Of the longest matches, the one that starts earliest in `a`, and then earliest in `b`. */
function findLongestMatch(pair: Pair, [aLow, aHigh, bLow, bHigh]: Range): [i: number, j: number, size: number] {
  const { a, b, lastIndex, previousIndex, run, runRow } = pair;
  let [bestI, bestJ, size] = [aLow, bLow, 0];
  // Skipping a row makes the runs of the last search invalid.
  pair.row++;
  for (let i = aLow; i < aHigh; i++) {
    const row = ++pair.row;
    let bestIsInRow = false;
    // Going backwards lets one array hold both this row and the one before.
    for (let j = lastIndex[a[i]!]!; j >= bLow; j = previousIndex[j]!) {
      if (j >= bHigh) continue;
      const length = j > 0 && runRow[j - 1] === row - 1 ? run[j - 1]! + 1 : 1;
      run[j] = length;
      runRow[j] = row;
      if (length < size || (length === size && !bestIsInRow)) continue;
      bestI = i - length + 1;
      bestJ = j - length + 1;
      size = length;
      bestIsInRow = true;
    }
  }
  // Popular characters start no match, but they do lengthen one.
  for (; bestI > aLow && bestJ > bLow && a[bestI - 1] === b[bestJ - 1]; bestI--, bestJ--) size++;
  while (bestI + size < aHigh && bestJ + size < bHigh && a[bestI + size] === b[bestJ + size]) size++;
  return [bestI, bestJ, size];
}

/** Python's `SequenceMatcher(None, first, second).ratio()`, for one first text and any number of second ones. */
export function createRatioCalculator(first: string): (second: string) => InterruptibleWork<number> {
  const symbols = new Map<number, number>();
  const a = Array.from(first, (character) => {
    const point = character.codePointAt(0)!;
    if (!symbols.has(point)) symbols.set(point, symbols.size);
    return symbols.get(point)!;
  });
  return (second) => computePairRatio(createPair(a, symbols, second));
}

function* computePairRatio(pair: Pair): InterruptibleWork<number> {
  const total = pair.a.length + pair.b.length;
  const ranges: Range[] = [[0, pair.a.length, 0, pair.b.length]];
  let matched = 0;
  for (let range = ranges.pop(); range; range = ranges.pop()) {
    const [aLow, aHigh, bLow, bHigh] = range;
    const [i, j, size] = findLongestMatch(pair, range);
    if (aHigh - aLow > YIELD_RANGE_LENGTH || pair.b.length > YIELD_RANGE_LENGTH) yield;
    if (size === 0) continue;
    matched += size;
    if (aLow < i && bLow < j) ranges.push([aLow, i, bLow, j]);
    if (i + size < aHigh && j + size < bHigh) ranges.push([i + size, aHigh, j + size, bHigh]);
  }
  return total === 0 ? 1 : (2 * matched) / total;
}

const SYMBOLS = 256;

function countZeroBits(word: number): number {
  let bits = ~word - ((~word >>> 1) & 0x55555555);
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

let carries = new Uint8Array(1024);

/** The longest common subsequence of one text with many, by the bit-parallel method of Allison and Dix. */
export class Subsequences {
  readonly #length: number;
  /** For each 64 characters and each symbol, two words with a bit for each index where it stands. */
  readonly #masks: Int32Array;

  constructor(query: Uint8Array) {
    this.#length = query.length;
    this.#masks = new Int32Array(Math.ceil(query.length / 64) * SYMBOLS * 2);
    query.forEach(
      (symbol, position) =>
        (this.#masks[((position >>> 6) * SYMBOLS + symbol) * 2 + ((position >>> 5) & 1)]! |= 1 << position),
    );
  }

  /** One pass over the text for each 64 characters of the query. It gives up, with 0, once `needed` is out of reach. */
  getLongestLength(symbols: Uint8Array, start: number, end: number, needed: number): number {
    const masks = this.#masks;
    if (carries.length < end - start) carries = new Uint8Array(end - start);
    const carried = carries;
    let found = 0;
    for (let done = 0; done < this.#length; done += 64) {
      if (found + this.#length - done < needed) return 0;
      const row = done * 8;
      const takesCarry = done > 0 ? 1 : 0;
      let low = -1;
      let high = -1;
      for (let position = start; position < end; position++) {
        const mask = row + (symbols[position]! << 1);
        const lowHits = low & masks[mask]!;
        const highHits = high & masks[mask + 1]!;
        const lowSum = (low + lowHits + (carried[position - start]! & takesCarry)) | 0;
        const highSum = (high + highHits + ((lowHits | (low & ~lowSum)) >>> 31)) | 0;
        carried[position - start] = (highHits | (high & ~highSum)) >>> 31;
        low = lowSum | (low ^ lowHits);
        high = highSum | (high ^ highHits);
      }
      found += countZeroBits(low) + countZeroBits(high);
    }
    return found;
  }
}

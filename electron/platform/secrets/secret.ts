/** From `start` up to, and without, `end`. */
export type Span = readonly [start: number, end: number];

export interface Secret {
  /** Reads like "GitHub token". */
  kind: string;
  /** The ranges of its value. No span contains a line break, so a private key has one for each line. */
  spans: Span[];
  /** Masked in output, but not reported by the `secrets` gate. */
  isUncertain?: boolean;
}

export function getMatchSpan(match: RegExpExecArray): Span {
  return [match.index, match.index + match[0].length];
}

const MEBIBYTE = 1024 * 1024;

/** A file that exceeds these limits is listed with its size and not rendered. docs/review.md documents them. */
export const DIFF_LIMITS = {
  fileBytes: 64 * MEBIBYTE,
  imageBytes: 8 * MEBIBYTE,
  /** A browser cannot scroll an element much taller than this many lines. */
  lines: 1_000_000,
  characters: 64 * MEBIBYTE,
  shownLineLength: 4_000,
  /** Longer than `shownLineLength`, so that a secret which spans the truncation point is still detected. */
  retainedLineLength: 8_000,
} as const;

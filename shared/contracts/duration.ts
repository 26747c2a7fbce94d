import parseDuration from 'parse-duration';
import * as z from 'zod';

/** Timers overflow at about 24.8 days. */
const MAX_DURATION_MS = 24 * 24 * 3_600_000;

export function parseDurationMs(text: string): number {
  return parseDuration(text) ?? 0;
}

export const durationSchema = z
  .string()
  .regex(/^\s*(\d+(\.\d+)?\s*[a-zA-Z]+\s*)+$/, {
    error: 'must be a duration such as "90s", "20m" or "2h"',
    abort: true,
  })
  .refine(
    (text) => parseDurationMs(text) > 0 && parseDurationMs(text) <= MAX_DURATION_MS,
    'must be a duration from "1ms" to "24d"',
  );

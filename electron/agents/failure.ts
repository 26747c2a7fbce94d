import type { AgentConfig } from '#shared/contracts/settings.ts';
import type { TurnEnd } from './driver.ts';
import { getLoginAdvice } from './programs.ts';

export interface Failure {
  message: string;
  /** The HTTP status, where the program reports one. It takes precedence over `message`. */
  status?: number | null;
  /** When the rate limit resets, in epoch milliseconds. */
  retryAt?: number | null;
}

export const NO_REASON = 'The agent failed and gave no reason.';

// A bare number is not enough: it may be a line in a stack trace or a count of tests.
const buildStatusPattern = (code: number): string =>
  String.raw`\b(?:http(?:/[\d.]+)?|status(?:[ _]?code)?|error|code)["':=( ]{1,4}${code}\b`;
const RATE_LIMITED = new RegExp(
  String.raw`${buildStatusPattern(429)}|too many requests|usage limit|rate[ _-]limit(?:ed\b|[ _](?:error|exceeded|reached))|` +
    String.raw`exceed[^.\n]{0,60} rate limit|hit your \w* ?limit|resource[ _]exhausted|quota exceeded|exceeded your (?:current )?quota`,
  'i',
);
const LOGGED_OUT = new RegExp(
  String.raw`${buildStatusPattern(401)}|\b401 unauthorized|(?:invalid|incorrect)[ _](?:x-)?api[ _-]key|` +
    String.raw`api key (?:is )?(?:not valid|missing)|not logged in|authentication[ _](?:failed|required|error)`,
  'i',
);

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|[smhd])[a-z]*/gi;
const WAIT = new RegExp(
  String.raw`(?:try again|retry|resets?)[ -](?:in|after):? ((?:${AMOUNT.source}[ ,]*)+|\d+)`,
  'i',
);

/** Reads "try again in 1h 5m" and "Retry-After: 30". */
function parseRetryDelayMs(message: string): number | null {
  const wait = WAIT.exec(message)?.[1];
  if (wait === undefined) return null;
  const parts = [...wait.matchAll(AMOUNT)].map(([, count, unit = '']) => Number(count) * UNIT_MS[unit.toLowerCase()]!);
  return Math.ceil(parts.length > 0 ? parts.reduce((sum, part) => sum + part) : Number(wait) * 1_000);
}

export function isRateLimitOrLoginError(message: string): boolean {
  return RATE_LIMITED.test(message) || LOGGED_OUT.test(message);
}

/** Distinguishes a missing login and a rate limit, which a retry cannot fix, from other failures. */
export function classifyFailure(agent: AgentConfig, { message, status, retryAt }: Failure, now = Date.now()): TurnEnd {
  if (status ? status === 429 : RATE_LIMITED.test(message)) {
    const wait = parseRetryDelayMs(message);
    return { kind: 'rate_limited', message, retryAt: retryAt ?? (wait === null ? null : now + wait) };
  }
  if (status === 401 || LOGGED_OUT.test(message)) {
    return { kind: 'login', message: `The agent is not logged in. ${getLoginAdvice(agent)} Its error: ${message}` };
  }
  return { kind: 'failed', message: message || NO_REASON };
}

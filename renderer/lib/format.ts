import prettyMs from 'pretty-ms';
import { formatTokens, formatUsd, type Cost, type Usage } from '#shared/domain/usage.ts';

export function formatDuration(ms: number): string {
  return prettyMs(Math.max(0, Math.round(ms)), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

export function formatAgo(at: number, now: number): string {
  return now - at < 60_000 ? 'just now' : `${prettyMs(now - at, { compact: true })} ago`;
}

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

export function formatDateTime(at: number): string {
  return DATE_AND_TIME.format(at);
}

export function formatTime(at: number): string {
  return TIME.format(at);
}

/** Dollars where they were reported, or else tokens. */
export function formatCost(cost: Usage & Partial<Cost>): string {
  if (cost.usd !== null) return formatUsd(cost);
  return cost.tokens === null ? 'cost unknown' : `${formatTokens(cost)} tokens`;
}

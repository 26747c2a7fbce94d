/** What agents spent. Null means that it was not reported, which is never the same as zero. */
export interface Usage {
  tokens: number | null;
  usd: number | null;
}

export const UNKNOWN_USAGE: Usage = { tokens: null, usd: null };

/** A sum, with whether some part of it went unreported. */
export interface Cost extends Usage {
  tokensPartial: boolean;
  usdPartial: boolean;
}

export function sumCosts(usages: readonly Usage[]): Cost {
  const sum = (field: keyof Usage): number | null =>
    usages.reduce<number | null>((total, usage) => (usage[field] === null ? total : (total ?? 0) + usage[field]), null);
  return {
    tokens: sum('tokens'),
    usd: sum('usd'),
    tokensPartial: usages.some((usage) => usage.tokens === null),
    usdPartial: usages.some((usage) => usage.usd === null),
  };
}

export function formatUsd({ usd, usdPartial }: Usage & Partial<Cost>): string {
  if (usd === null) return 'unknown';
  return `${usdPartial ? 'at least ' : ''}$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

export function formatTokens({ tokens, tokensPartial }: Usage & Partial<Cost>): string {
  return tokens === null ? 'unknown' : `${tokensPartial ? 'at least ' : ''}${tokens.toLocaleString('en-US')}`;
}

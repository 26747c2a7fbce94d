import { CircleDot, Minus } from 'lucide-react';
import type { Span } from '#shared/domain/timeline/timeline.ts';
import { GATE_APPEARANCE, type Appearance } from '#renderer/ui/badges.tsx';

/** Each kind of bar. A failure is hollow as well as red. */
export const BARS = {
  attempt: { word: 'Attempt', classes: 'bg-info text-surface' },
  consultation: { word: 'Consultation', classes: 'bg-accent-soft text-accent inset-ring inset-ring-accent' },
  gate: { word: 'Gate', classes: 'bg-success text-surface' },
  flagged: { word: 'Flagged', classes: 'bg-warning-soft text-warning inset-ring inset-ring-warning' },
  failed: { word: 'Failed', classes: 'bg-danger-soft text-danger inset-ring inset-ring-danger' },
  wait: { word: 'Wait', classes: 'bg-hover text-muted inset-ring inset-ring-line' },
};

export const MARKER_CLASSES = 'size-2 rotate-45 bg-ink';

export function getBarAppearance({ kind, status }: Span): (typeof BARS)[keyof typeof BARS] {
  if (status === 'failed' || status === 'weak') return BARS.failed;
  if (status === 'not_checked') return BARS.wait;
  return BARS[status === 'flagged' ? status : kind];
}

const OUTCOMES: Partial<Record<NonNullable<Span['status']>, Appearance>> = {
  ...GATE_APPEARANCE,
  weak: { ...GATE_APPEARANCE.failed, word: 'did not pass' },
  excused: { word: 'not counted', icon: Minus, tone: 'neutral' },
};

/** How a span ended; a wait that is over has nothing to add. */
export function getOutcomeAppearance({ status, open }: Span): Appearance | undefined {
  if (open) return { word: 'running', icon: CircleDot, tone: 'info' };
  return status === null ? undefined : OUTCOMES[status];
}

import { clsx } from 'clsx';
import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleX,
  Eye,
  Flag,
  FlaskConical,
  GitMerge,
  ListOrdered,
  Minus,
  OctagonAlert,
  Undo2,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateStatus } from '#shared/domain/gate.ts';
import type { DisplayStatus } from '#shared/domain/task-status.ts';

export const TONES = {
  neutral: { text: 'text-muted', soft: 'bg-hover', fill: 'bg-line-strong' },
  accent: { text: 'text-accent', soft: 'bg-accent-soft', fill: 'bg-accent' },
  info: { text: 'text-info', soft: 'bg-info-soft', fill: 'bg-info' },
  success: { text: 'text-success', soft: 'bg-success-soft', fill: 'bg-success' },
  warning: { text: 'text-warning', soft: 'bg-warning-soft', fill: 'bg-warning' },
  danger: { text: 'text-danger', soft: 'bg-danger-soft', fill: 'bg-danger' },
};

export type Tone = keyof typeof TONES;

export interface Appearance {
  word: string;
  icon: LucideIcon;
  tone: Tone;
}

export const STATUS_APPEARANCE: Record<DisplayStatus, Appearance> = {
  pending: { word: 'Pending', icon: CircleDashed, tone: 'neutral' },
  in_progress: { word: 'In progress', icon: CircleDot, tone: 'info' },
  verifying: { word: 'Verifying', icon: FlaskConical, tone: 'info' },
  verified: { word: 'Verified', icon: Eye, tone: 'warning' },
  approved: { word: 'Approved', icon: ListOrdered, tone: 'accent' },
  blocked: { word: 'Blocked', icon: OctagonAlert, tone: 'danger' },
  merged: { word: 'Merged', icon: GitMerge, tone: 'success' },
  done: { word: 'Done', icon: CircleCheck, tone: 'success' },
  rejected: { word: 'Rejected', icon: CircleX, tone: 'neutral' },
  cancelled: { word: 'Cancelled', icon: Ban, tone: 'neutral' },
  undone: { word: 'Undone', icon: Undo2, tone: 'neutral' },
};

export const GATE_APPEARANCE: Record<GateStatus, Appearance> = {
  passed: { word: 'passed', icon: Check, tone: 'success' },
  failed: { word: 'failed', icon: X, tone: 'danger' },
  flagged: { word: 'flagged', icon: Flag, tone: 'warning' },
  not_checked: { word: 'not checked', icon: Minus, tone: 'neutral' },
};

/** For where there is no room for the word. */
export function StateIcon({ word, icon: Icon, tone }: Appearance): ReactNode {
  return <Icon role="img" aria-label={word} className={TONES[tone].text} />;
}

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        'inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium',
        TONES[tone].text,
        TONES[tone].soft,
      )}
    >
      {Icon && <Icon className="size-3" />}
      <span className="truncate">{children}</span>
    </span>
  );
}

export function StatusBadge({ status }: { status: DisplayStatus }): ReactNode {
  const { word, ...appearance } = STATUS_APPEARANCE[status];
  return <Badge {...appearance}>{word}</Badge>;
}

export function GateBadge({ status, name, title }: { status: GateStatus; name?: string; title?: string }): ReactNode {
  const { word, ...appearance } = GATE_APPEARANCE[status];
  return (
    <Badge {...appearance} title={title}>
      {name ? `${name} ${word}` : word}
    </Badge>
  );
}

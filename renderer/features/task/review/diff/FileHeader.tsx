import { clsx } from 'clsx';
import {
  ChevronDown,
  ChevronRight,
  Copy,
  SquareArrowRight,
  SquareDot,
  SquareMinus,
  SquarePlus,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileDiff } from '#shared/api/changes.ts';
import { pluralize } from '#shared/util/text.ts';
import { Badge } from '#renderer/ui/badges.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { copyText } from '#renderer/lib/files.ts';
import { Checkbox } from '#renderer/ui/inputs.tsx';
import { escapeInvisible } from '#renderer/lib/text.ts';

const STATUS_ICONS: Record<FileDiff['status'], [LucideIcon, string]> = {
  added: [SquarePlus, 'text-success'],
  modified: [SquareDot, 'text-warning'],
  deleted: [SquareMinus, 'text-danger'],
  renamed: [SquareArrowRight, 'text-info'],
};

const MODE_NAMES: Record<string, string> = {
  '100644': 'file',
  '100755': 'executable',
  '120000': 'symbolic link',
  '160000': 'submodule',
};

/** Nothing for an ordinary file. */
function describeMode({ oldMode, newMode }: FileDiff): string {
  const modes = [...new Set([MODE_NAMES[oldMode], MODE_NAMES[newMode]].filter(Boolean))].join(' → ');
  return modes === 'file' ? '' : modes;
}

export function FileStatusIcon({ status }: Pick<FileDiff, 'status'>): ReactNode {
  const [Icon, colour] = STATUS_ICONS[status];
  return <Icon role="img" aria-label={status} className={colour} />;
}

export function LineCounts({ added, deleted }: Pick<FileDiff, 'added' | 'deleted'>): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {added > 0 && <span className="text-success">+{added.toLocaleString('en-US')}</span>}
      {deleted > 0 && <span className="text-danger">−{deleted.toLocaleString('en-US')}</span>}
    </span>
  );
}

interface FileHeaderProps {
  file: FileDiff;
  notes: number;
  collapsed: boolean;
  viewed: boolean;
  onCollapse: () => void;
  onViewed: () => void;
}

export function FileHeader({ file, notes, collapsed, viewed, onCollapse, onViewed }: FileHeaderProps): ReactNode {
  const name = escapeInvisible(file.oldPath ? `${file.oldPath} → ${file.path}` : file.path);
  const mode = describeMode(file);
  return (
    <div
      className={clsx('sticky top-10 z-10 flex h-9 items-center gap-2 bg-canvas pr-3 pl-1', !collapsed && 'border-b')}
    >
      <Button
        variant="ghost"
        size="icon"
        icon={collapsed ? ChevronRight : ChevronDown}
        aria-label={`${collapsed ? 'Expand' : 'Collapse'} ${name}`}
        className="-mr-1"
        onClick={onCollapse}
      />
      <FileStatusIcon status={file.status} />
      {/* Truncated at the start, where a path says least. */}
      <h3 dir="rtl" title={name} className="min-w-0 truncate font-mono text-xs font-medium">
        <bdi dir="ltr">{name}</bdi>
      </h3>
      <Button
        variant="ghost"
        size="icon"
        icon={Copy}
        aria-label="Copy the path"
        className="-mx-1"
        onClick={() => copyText(file.path)}
      />
      {mode && <Badge tone="warning">{mode}</Badge>}
      {collapsed && notes > 0 && <Badge tone="accent">{pluralize(notes, 'note')}</Badge>}
      <span className="flex-1" />
      <LineCounts {...file} />
      <Checkbox label="Viewed" checked={viewed} onChange={onViewed} className="ml-1 shrink-0 text-xs leading-5" />
    </div>
  );
}

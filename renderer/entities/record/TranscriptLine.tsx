import { clsx } from 'clsx';
import { Check, ChevronDown, ChevronRight, Info, X } from 'lucide-react';
import type { ReactNode } from 'react';
import stripAnsi from 'strip-ansi';
import { formatDuration, formatTime } from '#renderer/lib/format.ts';
import { Spinner } from '#renderer/ui/states.tsx';
import { formatToolInput, type ToolRow, type TranscriptRow } from './transcript-rows.ts';

interface LineProps<Row> {
  row: Row;
  /** The agent still works, so a call without a result is running. */
  live: boolean;
  open: boolean;
  onToggle: () => void;
}

function ToolText({ label, text }: { label: string; text?: string }): ReactNode {
  if (!text) return null;
  return (
    <div className="border-t">
      <p className="px-3 pt-1.5 text-xs font-medium text-muted">{label}</p>
      <pre tabIndex={0} className="max-h-80 overflow-y-auto px-3 pb-2 text-xs wrap-anywhere whitespace-pre-wrap">
        {stripAnsi(text)}
      </pre>
    </div>
  );
}

function ToolCall({ row: { call, result }, live, open, onToggle }: LineProps<ToolRow>): ReactNode {
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <div className="px-4 py-1">
      <div className="overflow-hidden rounded-md border bg-canvas">
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          className="flex h-7 w-full items-center gap-2 px-2 text-left text-xs hover:bg-hover"
        >
          <Chevron className="text-muted" />
          <span className="max-w-1/3 shrink-0 truncate font-medium">{call?.name ?? 'Result of an earlier call'}</span>
          <span className="flex-1 truncate font-mono text-muted">{call?.title !== call?.name && call?.title}</span>
          {call && result && <span className="text-muted tabular-nums">{formatDuration(result.at - call.at)}</span>}
          {result?.failed && (
            <span className="flex items-center gap-1 text-danger">
              <X /> failed
            </span>
          )}
          {result?.failed === false && <Check role="img" aria-label="succeeded" className="text-success" />}
          {!result && live && <Spinner className="text-info" />}
        </button>
        {open && <ToolText label="Input" text={call && formatToolInput(call.input)} />}
        {open && <ToolText label="Output" text={result && (result.output || '(none)')} />}
      </div>
    </div>
  );
}

export function TranscriptLine({ row, ...props }: LineProps<TranscriptRow>): ReactNode {
  if (row.type === 'tool') return <ToolCall row={row} {...props} />;
  const text = stripAnsi(row.text);
  const words = 'wrap-anywhere whitespace-pre-wrap';
  if (row.type === 'text') return <p className={clsx('px-4', words)}>{text}</p>;
  if (row.type === 'notice') {
    return (
      <div className="flex gap-2 px-4 py-1 text-xs text-muted">
        <Info className="mt-0.5" />
        <p className={clsx('min-w-0', words)}>{text}</p>
      </div>
    );
  }
  return (
    <div className="flex justify-end px-4 py-2">
      <div className="max-w-4/5 rounded-lg bg-accent-soft px-3 py-2">
        <p className="text-xs text-muted">To the agent · {formatTime(row.at)}</p>
        <p className={words}>{text}</p>
      </div>
    </div>
  );
}

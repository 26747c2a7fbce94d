import { clsx } from 'clsx';
import { ChevronDown, ChevronRight, ShieldOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Finding, GateResult } from '#shared/domain/gate.ts';
import { TaskLinks } from '#renderer/entities/task/TaskLinks.tsx';
import { GateLog } from '#renderer/entities/record/GateLog.tsx';
import { Badge, GATE_APPEARANCE, TONES } from '#renderer/ui/badges.tsx';
import { formatDuration } from '#renderer/lib/format.ts';
import { Notice } from '#renderer/ui/states.tsx';
import { formatLocation } from '#renderer/lib/text.ts';

const MAX_ITEM_COUNT = 50;

interface GateProps {
  repo: string;
  gate: GateResult;
  /** Absent where there is no diff to show a finding in. */
  onShow?: (finding: Finding) => void;
}

function Listed({ label, items }: { label: string; items: ReactNode[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <h3 className="font-medium text-muted">{label}</h3>
      <ul aria-label={label} className="list-disc pl-4">
        {items.slice(0, MAX_ITEM_COUNT).map((item, index) => (
          <li key={index}>{item}</li>
        ))}
        {items.length > MAX_ITEM_COUNT && <li>and {items.length - MAX_ITEM_COUNT} more</li>}
      </ul>
    </div>
  );
}

function GateDetails({ repo, gate, onShow }: GateProps): ReactNode {
  const { summary, command, log, findings = [], failingTests = [], sharedWith = [], isCached, cause } = gate;
  const described = findings.map((finding, index) => (
    <span key={index}>
      {finding.path && (
        <button type="button" className="link mr-1.5 text-left font-mono" onClick={() => onShow?.(finding)}>
          {formatLocation(finding)}
        </button>
      )}
      {finding.message}
      {finding.waived && ' (waived)'}
    </span>
  ));
  return (
    <div className="flex flex-col gap-2 pr-3 pb-3 pl-8.5 text-xs wrap-anywhere">
      <p className="whitespace-pre-line">{summary}</p>
      {cause && (
        <Notice tone="warning" title={cause.message}>
          {cause.fix}
        </Notice>
      )}
      {command && <code className="whitespace-pre-wrap before:text-muted before:content-['$_']">{command}</code>}
      {isCached && <p className="text-muted">The same command had already passed on exactly these files.</p>}
      {sharedWith.length > 0 && (
        <p className="text-muted">
          One run tested this change together with <TaskLinks repo={repo} keys={sharedWith} />.
        </p>
      )}
      <Listed label="Failing tests" items={failingTests} />
      <Listed label="Findings" items={described} />
      {log && <GateLog repo={repo} log={log} />}
    </div>
  );
}

/** A gate that needs attention starts open. */
export function GateRow(props: GateProps): ReactNode {
  const { name, status, summary, command, durationMs, sandbox } = props.gate;
  const [open, setOpen] = useState(status === 'failed' || status === 'flagged');
  const { word, icon: Icon, tone } = GATE_APPEARANCE[status];
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li aria-label={name}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-7 w-full items-center gap-2 px-3 text-left hover:bg-hover"
      >
        <Icon className={TONES[tone].text} />
        <span className="max-w-40 min-w-18 shrink-0 truncate font-medium">{name}</span>
        <span className={clsx('min-w-11 shrink-0 text-xs', TONES[tone].text)}>{word}</span>
        <span className="flex-1 truncate text-xs text-muted">
          {!open && command && <code className="mr-2 text-ink">{command}</code>}
          {!open && summary.replace(/\.$/, '')}
        </span>
        {sandbox === 'none' && (
          <Badge icon={ShieldOff} title="The command could reach your files and network.">
            No sandbox
          </Badge>
        )}
        {durationMs !== undefined && (
          <span className="min-w-10 text-right text-xs text-muted tabular-nums">{formatDuration(durationMs)}</span>
        )}
        <Chevron className="text-muted" />
      </button>
      {open && <GateDetails {...props} />}
    </li>
  );
}

import { clsx } from 'clsx';
import { ArrowRight, ScanSearch, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Span } from '#shared/domain/timeline/timeline.ts';
import type { Route } from '#renderer/lib/route.ts';
import { useActivity } from '#renderer/lib/store/hooks.ts';
import { GateLog } from '#renderer/entities/record/GateLog.tsx';
import { Prompt } from '#renderer/entities/record/Prompt.tsx';
import { Transcript } from '#renderer/entities/record/Transcript.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { IconButton, LinkButton } from '#renderer/ui/Button.tsx';
import { formatCost, formatDateTime, formatDuration } from '#renderer/lib/format.ts';
import { Segmented } from '#renderer/ui/Tabs.tsx';
import { getOutcomeAppearance } from './appearance.ts';
import type { Item } from './lines.ts';
import { getDuration } from './time-window.ts';

const PARTS = [
  { value: 'transcript', label: 'Transcript' },
  { value: 'prompt', label: 'Prompt' },
] as const;

type Part = (typeof PARTS)[number]['value'];

function AgentRecord({
  repo,
  record,
  span,
  part,
}: {
  repo: string;
  record: string;
  span: Span;
  part: Part;
}): ReactNode {
  const grownAt = useActivity(repo, span.key ?? '')?.at;
  if (part === 'prompt') return <Prompt repo={repo} record={record} version={span.open} />;
  return <Transcript repo={repo} record={record} liveVersion={span.open ? grownAt : undefined} />;
}

interface ItemDetailsProps {
  repo: string;
  item: Item;
  /** The route of the item's task; null for what belongs to no task. */
  route: Route | null;
  onFrame: () => void;
  onClose: () => void;
}

export function ItemDetails({ repo, item, route, onFrame, onClose }: ItemDetailsProps): ReactNode {
  const [part, setPart] = useState<Part>('transcript');
  const span = 'span' in item ? item.span : null;
  const outcome = span && getOutcomeAppearance(span);
  const facts = [
    item.role,
    formatDateTime(item.start),
    span && formatDuration(getDuration(span)),
    span?.usage && formatCost(span.usage),
  ];
  return (
    <section
      aria-label="Details"
      className={clsx('flex max-h-[38vh] min-h-32 shrink-0 flex-col border-t', span?.record && 'h-[30rem]')}
    >
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="min-w-0 truncate font-medium">
          {span?.label ?? 'Decision'} <span className="font-normal text-muted">· {item.owner}</span>
        </h2>
        {outcome && (
          <Badge tone={outcome.tone} icon={outcome.icon}>
            {outcome.word}
          </Badge>
        )}
        <span className="flex-1" />
        {span?.record && <Segmented label="Part of the record" value={part} onChange={setPart} options={PARTS} />}
        {route && (
          <LinkButton icon={ArrowRight} keys="o" to={route}>
            Open the task
          </LinkButton>
        )}
        {span && <IconButton label="Zoom to this" keys="z" icon={ScanSearch} onClick={onFrame} />}
        <IconButton label="Close the details" keys="Escape" icon={X} onClick={onClose} />
      </div>
      <div key={item.id} className="flex min-h-0 flex-1">
        <div tabIndex={0} className="flex min-w-0 flex-1 flex-col gap-1 overflow-y-auto px-4 py-3">
          <p className="max-w-3xl wrap-anywhere whitespace-pre-line">
            {'span' in item ? item.span.detail : item.mark.message}
          </p>
          <p className="text-xs text-muted">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        {span?.log && (
          <div className="flex w-2/3 flex-col p-3">
            <GateLog repo={repo} log={span.log} />
          </div>
        )}
        {span?.record && (
          <div className="flex w-2/3 flex-col border-l">
            <AgentRecord repo={repo} record={span.record} span={span} part={part} />
          </div>
        )}
      </div>
    </section>
  );
}

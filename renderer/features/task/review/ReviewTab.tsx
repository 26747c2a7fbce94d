import { clsx } from 'clsx';
import { Bot, Download, History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { isActionAvailable } from '#shared/domain/actions.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { getLastAttempt, type Attempt } from '#shared/domain/task.ts';
import { formatList } from '#shared/util/text.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { DecisionGuard } from '#renderer/lib/commands/input-guard.tsx';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Segmented } from '#renderer/ui/Tabs.tsx';
import { downloadFile } from '#renderer/lib/files.ts';
import { EmptyState, Loaded, Notice } from '#renderer/ui/states.tsx';
import { AgentResult } from './AgentResult.tsx';
import { Decision } from './Decision.tsx';
import { GateResults } from './GateResults.tsx';
import { DiffView, type DiffTarget } from './diff/DiffView.tsx';
import { getReviewId } from './diff/review-store.ts';

const RANGES = [
  { value: 'whole', label: 'Whole change' },
  { value: 'since', label: 'Since your last review' },
] as const;

interface ReviewProps extends TaskProps {
  plan: Plan;
  attempt: Attempt;
  /** Where approve and reject go: in the screen's header, which does not scroll. */
  decisionSlot: HTMLElement | null;
  navigateToTab: (location: { tab?: string; record?: string }) => void;
}

function AttemptReview({ repo, task, plan, attempt, decisionSlot, navigateToTab }: ReviewProps): ReactNode {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [target, setTarget] = useState<DiffTarget | null>(null);
  const [range, setRange] = useState<(typeof RANGES)[number]['value']>('whole');
  const isLast = attempt === getLastAttempt(task);
  const hasUnseenChanges = isLast && task.seen !== null && task.seen.hash !== attempt.candidate?.hash;
  const sinceSeen = hasUnseenChanges && range === 'since';
  const input = { repo, key: task.key, attempt: attempt.number, sinceSeen };
  // The hash is in the key, so the diff of another change is never shown as a placeholder.
  const queryKey = [...queries.changes.view.queryKey({ input }), attempt.candidate?.hash];
  const change = useVersionedQuery(queries.changes.view.queryOptions({ input, queryKey }), {
    version: attempt.candidate?.head,
  });
  const save = useAction(async () => {
    const pieces: string[] = [];
    for await (const piece of await api.changes.patch(input)) pieces.push(piece);
    downloadFile(`${task.id}.patch`, pieces.join(''));
  });
  useCommands('Review', [
    { title: 'Download the patch', run: save.run },
    {
      title: 'Show only what changed since your last review, or the whole change',
      keys: 'd',
      disabled: !hasUnseenChanges,
      run: () => setRange(sinceSeen ? 'whole' : 'since'),
    },
  ]);

  const isOpen = isLast && isActionAvailable(task, 'revise');
  const ranges = hasUnseenChanges && <Segmented label="Range" value={range} onChange={setRange} options={RANGES} />;
  const showLatest = (
    <Button size="sm" onClick={() => navigateToTab({ record: undefined })}>
      Show the latest
    </Button>
  );
  const onRevised = (): void => navigateToTab({ tab: 'transcript', record: undefined });
  return (
    <div ref={setScroller} className="@container-size relative min-h-0 flex-1 overflow-y-auto [overflow-anchor:none]">
      {isOpen &&
        decisionSlot &&
        createPortal(
          <DecisionGuard subject={`${task.status} ${change.data?.hash}`}>
            <Decision {...{ repo, task, plan, onRevised }} view={change.isError ? undefined : change.data} />
          </DecisionGuard>,
          decisionSlot,
        )}
      <div className="flex flex-col gap-3 px-4 pt-4 pb-2">
        {!isLast && (
          <Notice tone="info" icon={History} title={`This is attempt ${attempt.number}.`} actions={showLatest}>
            The task has a later one.
          </Notice>
        )}
        <div className={clsx('grid items-start gap-3', task.readOnly ? 'grid-cols-[3fr_2fr]' : 'grid-cols-[2fr_3fr]')}>
          <AgentResult repo={repo} task={task} attempt={attempt} />
          <GateResults repo={repo} task={task} attempt={attempt} onShow={(finding) => setTarget({ ...finding })} />
        </div>
        {change.data && change.data.conflicts.length > 0 && (
          <Notice tone="warning">
            What you saw of {formatList(change.data.conflicts)} conflicts with changes merged since, so the earlier side
            shows conflict markers.
          </Notice>
        )}
      </div>
      <div className="grid grid-cols-1">
        <Loaded query={change} label="Reading the change…">
          {(view) =>
            view.files.length > 0 && scroller ? (
              <DiffView
                key={`${view.base} ${view.head}`}
                {...{ repo, view, scroller, target }}
                gates={attempt.gates}
                review={getReviewId(repo, task.key)}
                canComment={isOpen}
              >
                {ranges}
                <IconButton label="Download the patch" icon={Download} className="-mx-1" onClick={save.run} />
              </DiffView>
            ) : (
              <div className="flex items-center justify-between px-4 py-2 text-muted">
                {sinceSeen ? 'Nothing has changed since your last review.' : !task.readOnly && 'No file changed.'}
                {ranges}
              </div>
            )
          }
        </Loaded>
      </div>
    </div>
  );
}

export function ReviewTab(props: ReviewProps): ReactNode {
  const { attempt, navigateToTab } = props;
  if (attempt.candidate?.head) return <AttemptReview key={attempt.number} {...props} />;
  const actions = <Button onClick={() => navigateToTab({ tab: 'transcript' })}>Read the transcript</Button>;
  return attempt.endedAt === null ? (
    <EmptyState icon={Bot} title="Nothing to review yet" actions={actions}>
      The change and its gates appear here when the attempt ends.
    </EmptyState>
  ) : (
    <EmptyState icon={Bot} title="This attempt left no change" actions={actions}>
      {attempt.failure}
    </EmptyState>
  );
}

import { CornerUpLeft, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isActionAvailable } from '#shared/domain/actions.ts';
import type { TraceEntry } from '#shared/domain/events.ts';
import { getDisplayStatus } from '#shared/domain/task.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { useRepo, useTask } from '#renderer/lib/store/hooks.ts';
import { UndoDialog } from '#renderer/entities/decision/task-dialogs.tsx';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Section } from '#renderer/ui/Page.tsx';
import { Badge, STATUS_APPEARANCE, type Appearance } from '#renderer/ui/badges.tsx';
import { Loaded } from '#renderer/ui/states.tsx';
import { TimeAgo } from '#renderer/ui/time.tsx';
import { QueueRow } from './QueueRow.tsx';

const MAX_ROW_COUNT = 100;
const EVENTS_READ = 500;

const RETURNED: Appearance = { word: 'Returned', icon: CornerUpLeft, tone: 'warning' };

function HistoryRow({ repo, entry }: { repo: string; entry: TraceEntry }): ReactNode {
  const task = useTask(repo, entry.key ?? '');
  const [undoing, setUndoing] = useState(false);
  if (!task || !entry.status) return null;
  const isMerge = entry.status === 'merged';
  const { word, ...appearance } =
    isMerge || entry.status === 'blocked' ? STATUS_APPEARANCE[isMerge ? getDisplayStatus(task) : 'blocked'] : RETURNED;
  const start = (
    <span className="flex w-22 shrink-0">
      <Badge {...appearance}>{word}</Badge>
    </span>
  );
  return (
    <QueueRow repo={repo} task={task} start={start} reason={entry.message}>
      <TimeAgo at={entry.at} className="shrink-0 text-xs leading-5 text-muted" />
      <span className="-my-0.5 flex w-16 shrink-0 justify-end">
        {isMerge && isActionAvailable(task, 'undo') && (
          <Button size="sm" icon={Undo2} onClick={() => setUndoing(true)}>
            Undo
          </Button>
        )}
      </span>
      {undoing && <UndoDialog repo={repo} task={task} onClose={() => setUndoing(false)} />}
    </QueueRow>
  );
}

export function QueueHistory({ repo }: { repo: string }): ReactNode {
  const version = useRepo(repo, ({ seq }) => seq);
  const history = useVersionedQuery(
    queries.trace.search.queryOptions({ input: { repo, topics: ['merge'], limit: EVENTS_READ } }),
    { version },
  );
  const exits = history.data?.filter(({ status }) => status && status !== 'approved').slice(0, MAX_ROW_COUNT) ?? [];
  const toTrace = (
    <LinkButton variant="ghost" size="sm" to={{ screen: 'trace', repo }}>
      See all in the trace
    </LinkButton>
  );
  return (
    <Section title="Merged or returned" actions={exits.length > 0 && toTrace}>
      <Loaded query={history}>
        {() =>
          exits.length === 0 ? (
            <p className="text-muted">No task has left the queue yet.</p>
          ) : (
            <ol className="card divide-y">
              {exits.map((entry) => (
                <HistoryRow key={entry.seq} repo={repo} entry={entry} />
              ))}
            </ol>
          )
        }
      </Loaded>
    </Section>
  );
}

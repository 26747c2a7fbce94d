import { clsx } from 'clsx';
import { Activity, Bot, Clock, MessageCircleQuestion } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { parseDurationMs } from '#shared/contracts/duration.ts';
import { DEFAULT_DEADLINE } from '#shared/contracts/plan.ts';
import { getTaskCost, type Plan } from '#shared/domain/plan.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { formatAttemptAuthor, getDisplayStatus, getLastAttempt, type Attempt, type Task } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { formatHref } from '#renderer/lib/route.ts';
import { useActivityPart, useRepo } from '#renderer/lib/store/hooks.ts';
import { Badge, StatusBadge } from '#renderer/ui/badges.tsx';
import { formatCost, formatDuration } from '#renderer/lib/format.ts';
import { useNow } from '#renderer/ui/time.tsx';
import { GateSummary } from '#renderer/entities/gate/GateSummary.tsx';

interface CardProps {
  repo: string;
  plan: Plan;
  task: Task;
}

/** Not a spinner: cards stay on screen for hours, and one animation keeps the whole window drawing. */
function Working({ children }: { children: string }): ReactNode {
  return (
    <p className="flex h-4.5 items-center gap-1.5 text-xs text-info contain-strict">
      <Activity className="size-3" />
      <span className="truncate">{children}</span>
    </p>
  );
}

function CurrentAction({ repo, task }: CardProps): ReactNode {
  return <Working>{useActivityPart(repo, task.key, ({ action }) => action) || 'Starting the agent'}</Working>;
}

function TaskProgress(props: CardProps): ReactNode {
  const { repo, task } = props;
  const gate = useRepo(repo, ({ live }) => live.runs.find(({ keys }) => keys.includes(task.key))?.gate);
  if (task.status === 'in_progress' && !task.request) return <CurrentAction {...props} />;
  if (gate && (task.status === 'verifying' || task.status === 'approved'))
    return <Working>{`Running ${gate}`}</Working>;
  const text = task.request?.text ?? task.reason;
  return (
    <p
      title={text}
      className={clsx(
        'line-clamp-3 text-xs wrap-anywhere',
        task.status === 'blocked' && !task.request ? 'text-danger' : 'text-muted',
      )}
    >
      {text}
    </p>
  );
}

function Elapsed({ task, attempt: { startedAt, endedAt, deadlineAt } }: { task: Task; attempt: Attempt }): ReactNode {
  const now = useNow(endedAt === null && !task.request ? 1_000 : null);
  if (endedAt !== null) return formatDuration(endedAt - startedAt);
  if (task.request) return 'deadline paused';
  // Each wait for the user moves `deadlineAt`, so the time used is counted back from it.
  const allowed = parseDurationMs(task.spec.deadline ?? DEFAULT_DEADLINE);
  const used = Math.max(0, allowed - (deadlineAt - now));
  return (
    <span className={clsx(used > allowed * 0.8 && 'font-medium text-warning')}>
      {formatDuration(Math.max(1_000, used - (used % 1_000)))} of {formatDuration(allowed)}
    </span>
  );
}

function LiveCost({ repo, plan, task }: CardProps): ReactNode {
  const usage = useActivityPart(repo, task.key, (activity) => activity.usage);
  const attempts = task.attempts.map((attempt) =>
    usage && attempt.endedAt === null ? { ...attempt, usage } : attempt,
  );
  return formatCost(getTaskCost(plan, { ...task, attempts }));
}

export const TaskCard = memo(function TaskCard({ selected, ...props }: CardProps & { selected: boolean }): ReactNode {
  const { repo, task } = props;
  const attempt = getLastAttempt(task);
  return (
    <a
      href={formatHref({ screen: 'task', repo, taskKey: task.key })}
      aria-current={selected}
      className={clsx(
        'card mb-2 flex flex-col gap-1.5 p-2.5',
        selected ? 'border-accent ring-1 ring-accent ring-inset' : 'hover:border-line-strong',
      )}
    >
      <div className="flex items-center justify-between gap-2">
        <span title={task.id} className="truncate text-xs text-muted">
          {task.id}
        </span>
        {task.request ? (
          <Badge tone="warning" icon={MessageCircleQuestion}>
            Asks you
          </Badge>
        ) : (
          <StatusBadge status={getDisplayStatus(task)} />
        )}
      </div>
      <p
        title={task.spec.scope.slice(0, 500)}
        className={clsx('line-clamp-2 wrap-anywhere', isTerminalStatus(task.status) ? 'text-muted' : 'font-medium')}
      >
        {getFirstLine(task.spec.scope)}
      </p>
      <TaskProgress {...props} />
      {attempt && <GateSummary gates={attempt.gates} />}
      {attempt && (
        <div className="mt-0.5 grid grid-cols-[1fr_auto] gap-x-3 border-t pt-2 text-xs text-muted tabular-nums">
          <span className="flex min-w-0 items-center gap-1.5">
            <Bot className="size-3" />
            <span className="truncate">{formatAttemptAuthor(attempt)}</span>
          </span>
          <span className="text-right">attempt {attempt.number}</span>
          <span className="flex items-center gap-1.5">
            <Clock className="size-3" />
            <Elapsed task={task} attempt={attempt} />
          </span>
          <span className="text-right">
            <LiveCost {...props} />
          </span>
        </div>
      )}
    </a>
  );
});

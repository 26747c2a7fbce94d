import { clsx } from 'clsx';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { getPlanCost, type Plan } from '#shared/domain/plan.ts';
import type { DisplayStatus } from '#shared/domain/task-status.ts';
import { getDisplayStatus, type Task } from '#shared/domain/task.ts';
import { formatTokens } from '#shared/domain/usage.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { STATUS_APPEARANCE, TONES } from '#renderer/ui/badges.tsx';
import { formatCost } from '#renderer/lib/format.ts';
import { TimeAgo } from '#renderer/ui/time.tsx';

/** The furthest along come first, as in any progress bar. */
const ORDER: DisplayStatus[] = [
  'merged',
  'done',
  'approved',
  'verified',
  'verifying',
  'in_progress',
  'blocked',
  'pending',
  'undone',
  'rejected',
  'cancelled',
];

interface SummaryProps {
  plan: Plan;
  tasks: readonly Task[];
  /** The one state that the lanes show; null for all. */
  only: DisplayStatus | null;
  onFilter: (only: DisplayStatus | null) => void;
}

export function PlanSummary({ plan, tasks, only, onFilter }: SummaryProps): ReactNode {
  const cost = getPlanCost(plan, tasks);
  const parts = ORDER.map((status) => ({
    ...STATUS_APPEARANCE[status],
    status,
    count: tasks.filter((task) => getDisplayStatus(task) === status).length,
  })).filter(({ count }) => count > 0);
  useCommands('Lanes', [
    { title: 'Show tasks in every state', keys: 'Escape', disabled: !only, run: () => onFilter(null) },
    ...parts.map(({ status, word }) => ({ title: `Show only: ${word}`, run: () => onFilter(status) })),
  ]);
  return (
    <div className="flex flex-col gap-1.5 text-xs text-muted">
      <div className="flex h-1 gap-0.5 opacity-60">
        {parts.map(({ status, tone, count }) => (
          <div key={status} className={clsx('rounded-full', TONES[tone].fill)} style={{ flexGrow: count }} />
        ))}
      </div>
      <div className="-ml-1.5 flex flex-wrap items-center">
        <div role="group" aria-label="Progress" className="contents">
          {parts.map(({ status, word, tone, count, icon: Icon }) => (
            <button
              key={status}
              aria-pressed={status === only}
              title={status === only ? 'Show all tasks' : 'Show only these'}
              onClick={() => onFilter(status === only ? null : status)}
              className="flex h-6 items-center gap-1 rounded-md px-1.5 hover:bg-hover aria-pressed:bg-accent-soft aria-pressed:text-ink"
            >
              <Icon className={clsx('size-3', TONES[tone].text)} />
              {count} {word.toLowerCase()}
            </button>
          ))}
        </div>
        <div className="ml-auto flex h-6 items-center gap-3 pl-3">
          {plan.policy.approve && <span>approves automatically</span>}
          <span title="The branch that this plan merges into" className="flex items-center gap-1">
            <GitBranch className="size-3" />
            <span className="max-w-56 truncate">{plan.target}</span>
          </span>
          <span title={`Tokens: ${formatTokens(cost)}`}>{formatCost(cost)}</span>
          <span>
            launched <TimeAgo at={plan.launchedAt} />
          </span>
        </div>
      </div>
    </div>
  );
}

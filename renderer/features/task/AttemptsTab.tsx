import { Check, Minus, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { getTaskCost, type Plan } from '#shared/domain/plan.ts';
import type { Outcome } from '#shared/domain/task.ts';
import { formatTokens, formatUsd, type Usage } from '#shared/domain/usage.ts';
import { formatHref } from '#renderer/lib/route.ts';
import { GateSummary } from '#renderer/entities/gate/GateSummary.tsx';
import { useActivity } from '#renderer/lib/store/hooks.ts';
import { Badge, type Appearance } from '#renderer/ui/badges.tsx';
import { formatDateTime, formatDuration } from '#renderer/lib/format.ts';
import { listRuns, type Run } from './runs.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

const OUTCOMES: Record<Outcome, Appearance> = {
  passed: { word: 'Passed', icon: Check, tone: 'success' },
  weak: { word: 'Gate failure', icon: RotateCw, tone: 'warning' },
  failed: { word: 'The role failed', icon: X, tone: 'danger' },
  excused: { word: 'Not counted', icon: Minus, tone: 'neutral' },
};

function CostCells({ usage }: { usage: Usage }): ReactNode {
  return (
    <>
      <td className="text-right tabular-nums">{formatTokens(usage)}</td>
      <td className="text-right tabular-nums">{formatUsd(usage)}</td>
    </>
  );
}

function RunRow({ repo, task, run }: TaskProps & { run: Run }): ReactNode {
  const { label, record, agent, startedAt, endedAt, usage, attempt } = run;
  const outcome = attempt?.outcome && OUTCOMES[attempt.outcome];
  const tabs = [...(attempt?.candidate?.head ? ['review'] : []), 'transcript', 'prompt'];
  return (
    <tr className="border-b align-top">
      <th scope="row" className="font-medium whitespace-nowrap">
        {label}
        <div className="flex gap-2 text-xs font-normal">
          {tabs.map((tab) => (
            <a key={tab} className="link" href={formatHref({ screen: 'task', repo, taskKey: task.key, tab, record })}>
              {tab}
            </a>
          ))}
        </div>
      </th>
      <td className="wrap-anywhere">
        {agent}
        <div className="text-xs whitespace-nowrap text-muted">{formatDateTime(startedAt)}</div>
      </td>
      <td>
        <div className="flex flex-wrap gap-1">
          {outcome && (
            <Badge tone={outcome.tone} icon={outcome.icon}>
              {outcome.word}
            </Badge>
          )}
          <GateSummary gates={attempt?.gates ?? []} />
        </div>
        {attempt?.failure && <p className="mt-1 line-clamp-3 text-xs wrap-anywhere text-muted">{attempt.failure}</p>}
      </td>
      <td className="text-right whitespace-nowrap tabular-nums">
        {endedAt === null ? 'running' : formatDuration(endedAt - startedAt)}
      </td>
      <CostCells usage={usage} />
    </tr>
  );
}

export function AttemptsTab({ repo, plan, task: stored }: TaskProps & { plan: Plan }): ReactNode {
  const usage = useActivity(repo, stored.key)?.usage;
  const attempts = stored.attempts.map((each) => (usage && each.endedAt === null ? { ...each, usage } : each));
  const task = { ...stored, attempts };
  return (
    <div className="min-h-0 flex-1 overflow-y-auto p-4">
      <table aria-label="Attempts" className="mx-auto w-full max-w-5xl text-left [&_:is(th,td)]:p-2">
        <thead>
          <tr className="border-b text-xs text-muted *:font-medium">
            <th>Run</th>
            <th>Agent</th>
            <th>Outcome</th>
            <th className="text-right">Time</th>
            <th className="text-right">Tokens</th>
            <th className="text-right">Cost</th>
          </tr>
        </thead>
        <tbody>
          {listRuns(plan, task).map((run) => (
            <RunRow key={run.record} repo={repo} task={task} run={run} />
          ))}
        </tbody>
        <tfoot>
          <tr className="font-medium">
            <th scope="row" colSpan={4} className="font-medium">
              Total
            </th>
            <CostCells usage={getTaskCost(plan, task)} />
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

import { ChevronRight, Minus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Finding, GateResult, GateStatus } from '#shared/domain/gate.ts';
import { getLastAttempt, type Attempt } from '#shared/domain/task.ts';
import { RunningGate } from '#renderer/entities/gate/RunningGate.tsx';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { GateRow } from '#renderer/entities/gate/GateRow.tsx';

export function GateResults(props: TaskProps & { attempt: Attempt; onShow: (finding: Finding) => void }): ReactNode {
  const { repo, task, attempt, onShow } = props;
  const [allShown, setAllShown] = useState(false);
  const isVerifying = task.status === 'verifying' && attempt === getLastAttempt(task);
  const run = useRepo(repo, ({ live }) => live.runs.find(({ keys }) => isVerifying && keys.includes(task.key)));
  const filterByStatus = (expected: GateStatus): GateResult[] =>
    attempt.gates.filter(({ status }) => status === expected);
  const unchecked = filterByStatus('not_checked');
  const checked = (['failed', 'flagged', 'passed'] as const).flatMap(filterByStatus);
  return (
    <section aria-label="Gate results" className="card min-w-0">
      <h2 className="flex h-9 items-center border-b px-3 font-semibold">Gate results</h2>
      <ul aria-label="Gates" className="py-1">
        {[...checked, ...(allShown ? unchecked : [])].map((gate) => (
          <GateRow key={`${gate.name} ${gate.status}`} repo={repo} gate={gate} onShow={onShow} />
        ))}
        {unchecked.length > 0 && !allShown && (
          <li>
            <button
              type="button"
              aria-expanded={false}
              onClick={() => setAllShown(true)}
              className="flex h-7 w-full items-center gap-2 px-3 text-left text-xs text-muted hover:bg-hover"
            >
              <Minus />
              <span className="flex-1 truncate">Not checked: {unchecked.map(({ name }) => name).join(', ')}</span>
              <ChevronRight />
            </button>
          </li>
        )}
        {run && (
          <li className="px-3 py-1">
            <RunningGate repo={repo} run={run} />
          </li>
        )}
        {attempt.gates.length === 0 && !run && (
          <li className="px-3 py-2 text-muted">
            {isVerifying ? 'The gates are starting.' : 'No gate ran on this attempt.'}
          </li>
        )}
      </ul>
    </section>
  );
}

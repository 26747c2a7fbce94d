import type { ReactNode } from 'react';
import type { GateResult, GateStatus } from '#shared/domain/gate.ts';
import { GateBadge } from '#renderer/ui/badges.tsx';

/** Names the gates that need attention, and counts the others. */
export function GateSummary({ gates }: { gates: readonly GateResult[] }): ReactNode {
  const filterByStatus = (status: GateStatus): GateResult[] => gates.filter((gate) => gate.status === status);
  // After a failure, most of the gates that were not checked were merely not reached.
  const counted: GateStatus[] = filterByStatus('failed').length > 0 ? ['passed'] : ['passed', 'not_checked'];
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      {[...filterByStatus('failed'), ...filterByStatus('flagged')].map(({ name, status, summary }) => (
        <GateBadge key={name} name={name} status={status} title={summary} />
      ))}
      {counted.map((status) => {
        const names = filterByStatus(status).map(({ name }) => name);
        return (
          names.length > 0 && (
            <GateBadge key={status} name={`${names.length}`} status={status} title={names.join(', ')} />
          )
        );
      })}
    </div>
  );
}

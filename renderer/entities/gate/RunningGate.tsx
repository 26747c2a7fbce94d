import { Hourglass } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { GateRun } from '#shared/domain/live.ts';
import { GateLog } from '#renderer/entities/record/GateLog.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { formatDuration } from '#renderer/lib/format.ts';
import { Spinner } from '#renderer/ui/states.tsx';
import { useNow } from '#renderer/ui/time.tsx';

export function RunningGate({ repo, run }: { repo: string; run: GateRun }): ReactNode {
  const [open, setOpen] = useState(false);
  const seconds = Math.floor((useNow(1_000) - run.startedAt) / 1_000);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex h-6 items-center gap-2 text-xs">
        {run.gate ? <Spinner className="text-info" /> : <Hourglass className="text-muted" />}
        <span className="truncate">{run.gate ? `Running ${run.gate}` : 'Waiting for a gate slot'}</span>
        <span className="mr-auto text-muted tabular-nums">{seconds > 0 && formatDuration(seconds * 1_000)}</span>
        {run.log && (
          <Button size="sm" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Hide the output' : 'Show the output'}
          </Button>
        )}
      </div>
      {open && run.log && <GateLog repo={repo} log={run.log} running />}
    </div>
  );
}

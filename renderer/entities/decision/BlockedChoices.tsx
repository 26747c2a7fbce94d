import { ArrowLeftRight, Bot, ChevronDown, Hand, LifeBuoy, OctagonAlert, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { GateRemedies } from './GateRemedies.tsx';
import { RejectDialog, SwitchDialog } from './task-dialogs.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

/** Why a task is blocked, and the available actions. */
export function BlockedChoices(props: TaskProps): ReactNode {
  const { repo, task } = props;
  const [dialog, setDialog] = useState<'switch' | 'reject' | null>(null);
  const retry = useAction((general?: boolean) =>
    notifyIfPaused(repo, api.tasks.retry({ repo, key: task.key, general })),
  );
  const takeOver = useAction(() => api.tasks.takeOver({ repo, key: task.key }));
  useCommands('Blocked task', [
    { title: 'Retry', keys: 'r', run: () => retry.run() },
    { title: 'Switch agent or model', keys: 'w', run: () => setDialog('switch') },
    { title: 'Fall back to a general agent', run: () => retry.run(true) },
    { title: 'Reject', keys: 'x', run: () => setDialog('reject') },
  ]);
  const fallback = (
    <Button icon={LifeBuoy} pending={takeOver.pending}>
      Fall back <ChevronDown />
    </Button>
  );
  return (
    <section aria-label="Blocked" className="card flex flex-col gap-2.5 p-3">
      <div className="flex gap-2">
        <OctagonAlert className="mt-[3px] text-danger" />
        <p className="min-w-0 wrap-anywhere whitespace-pre-line">
          <span className="mr-1 font-semibold">Blocked.</span> {task.reason}
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        <GateRemedies {...props} />
        <Button icon={RotateCw} keys="r" pending={retry.pending} onClick={() => retry.run()}>
          Retry
        </Button>
        <Button icon={ArrowLeftRight} keys="w" onClick={() => setDialog('switch')}>
          Switch agent or model
        </Button>
        <Menu trigger={fallback} align="start">
          <MenuItem icon={Bot} onSelect={() => retry.run(true)}>
            Give it to a general agent
          </MenuItem>
          <MenuItem icon={Hand} onSelect={() => takeOver.run()}>
            Take over manually
          </MenuItem>
        </Menu>
        <Button variant="danger" keys="x" className="ml-auto" onClick={() => setDialog('reject')}>
          Reject
        </Button>
      </div>
      {dialog === 'switch' && <SwitchDialog {...props} onClose={() => setDialog(null)} />}
      {dialog === 'reject' && <RejectDialog {...props} onClose={() => setDialog(null)} />}
    </section>
  );
}

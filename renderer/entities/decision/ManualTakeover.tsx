import { Bot, Code, Hand, SquareTerminal, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { hasHandBackFailed } from '#shared/domain/actions.ts';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { openWorkspace } from '#renderer/entities/task/workspace.ts';
import { GateRemedies } from './GateRemedies.tsx';
import { RejectDialog } from './task-dialogs.tsx';

export function ManualTakeover(props: TaskProps): ReactNode {
  const { repo, task } = props;
  const handBack = useAction(() => api.tasks.handBack({ repo, key: task.key }));
  const retry = useAction(() => notifyIfPaused(repo, api.tasks.retry({ repo, key: task.key })));
  const [isRejecting, setRejecting] = useState(false);
  const wasHandedBack = hasHandBackFailed(task);
  useCommands('Task', [
    { title: 'Hand back and run the gates', keys: 'h', run: handBack.run },
    { title: 'Reject', keys: 'x', run: () => setRejecting(true) },
  ]);
  return (
    <section aria-label="Manual takeover" className="card flex flex-col gap-2.5 p-3">
      <h2 className="flex items-center gap-2 font-semibold">
        <Hand className="text-accent" /> You have taken over this task
      </h2>
      <p className="wrap-anywhere">{task.reason}</p>
      {task.workspace && wasHandedBack && (
        <code className="rounded-md bg-hover px-3 py-1.5 text-xs wrap-anywhere select-all">{task.workspace}</code>
      )}
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" icon={Undo2} keys="h" pending={handBack.pending} onClick={handBack.run}>
          Hand back
        </Button>
        {wasHandedBack && <GateRemedies {...props} />}
        <Button icon={Code} onClick={() => openWorkspace(props, 'editor')}>
          Open in the editor
        </Button>
        <Button icon={SquareTerminal} onClick={() => openWorkspace(props, 'terminal')}>
          Open a terminal
        </Button>
        <Button variant="ghost" icon={Bot} pending={retry.pending} onClick={retry.run}>
          Give it to an agent
        </Button>
        <Button variant="danger" keys="x" className="ml-auto" onClick={() => setRejecting(true)}>
          Reject
        </Button>
      </div>
      {isRejecting && <RejectDialog {...props} onClose={() => setRejecting(false)} />}
    </section>
  );
}

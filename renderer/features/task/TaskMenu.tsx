import {
  ArchiveRestore,
  Ban,
  Code,
  Copy,
  Ellipsis,
  Hand,
  ListX,
  SquareTerminal,
  Undo2,
  UserRoundCog,
} from 'lucide-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import { getAvailableActions } from '#shared/domain/actions.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { api } from '#renderer/lib/api/client.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { restoreTask } from '#renderer/entities/decision/cancellation.ts';
import { CancelDialog, RerouteDialog, TakeOverDialog, UndoDialog } from '#renderer/entities/decision/task-dialogs.tsx';
import type { TaskDialogProps, TaskProps } from '#renderer/entities/task/task-props.ts';
import { copyWorkspacePath, openWorkspace } from '#renderer/entities/task/workspace.ts';

export function TaskMenu({ plan, ...props }: TaskProps & { plan: Plan }): ReactNode {
  const { repo, task } = props;
  const [dialog, setDialog] = useState<{ Shown: ComponentType<TaskDialogProps> } | null>(null);
  const createDialogOpener = (Shown: ComponentType<TaskDialogProps>) => () => setDialog({ Shown });
  const available = new Set(getAvailableActions(task, plan));
  const actions = [
    {
      title: 'Open in the editor',
      icon: Code,
      keys: 'e',
      isAvailable: available.has('openWorkspace'),
      run: () => openWorkspace(props, 'editor'),
    },
    {
      title: 'Open a terminal',
      icon: SquareTerminal,
      keys: 't',
      isAvailable: available.has('openWorkspace'),
      run: () => openWorkspace(props, 'terminal'),
    },
    {
      title: 'Copy the workspace’s path',
      icon: Copy,
      isAvailable: available.has('openWorkspace'),
      run: () => copyWorkspacePath(props),
    },
    {
      title: 'Take over manually',
      icon: Hand,
      isAvailable: available.has('takeOver'),
      run: createDialogOpener(TakeOverDialog),
    },
    {
      title: 'Change the role',
      icon: UserRoundCog,
      isAvailable: available.has('reroute'),
      run: createDialogOpener(RerouteDialog),
    },
    {
      title: 'Withdraw the approval',
      icon: ListX,
      isAvailable: available.has('withdraw'),
      run: () => runAction(() => api.tasks.withdraw({ repo, key: task.key })),
    },
    {
      title: 'Restore the task',
      icon: ArchiveRestore,
      isAvailable: available.has('restore'),
      run: () => restoreTask(props),
    },
    {
      title: 'Undo the merge',
      icon: Undo2,
      danger: true,
      isAvailable: available.has('undo'),
      run: createDialogOpener(UndoDialog),
    },
    {
      title: 'Cancel the task',
      icon: Ban,
      danger: true,
      isAvailable: available.has('cancel'),
      run: createDialogOpener(CancelDialog),
    },
  ].filter(({ isAvailable }) => isAvailable);
  useCommands(
    'Task',
    actions.map(({ title, keys, run }) => ({ title, keys, run })),
  );

  return (
    <>
      {actions.length > 0 && (
        <Menu trigger={<Button size="icon" icon={Ellipsis} aria-label="More actions" />}>
          {actions.map(({ title, icon, keys, danger, run }) => (
            <MenuItem key={title} icon={icon} keys={keys} danger={danger} onSelect={run}>
              {title}
            </MenuItem>
          ))}
        </Menu>
      )}
      {dialog && <dialog.Shown {...props} onClose={() => setDialog(null)} />}
    </>
  );
}

import { toast } from 'sonner';
import { api } from '#renderer/lib/api/client.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { copyText } from '#renderer/lib/files.ts';
import type { TaskProps } from './task-props.ts';

export function openWorkspace({ repo, task }: TaskProps, program: 'editor' | 'terminal'): Promise<boolean> {
  return runAction(async () => {
    const { path } = await api.tasks.openWorkspace({ repo, key: task.key, in: program });
    toast.success(`Opened in your ${program}`, { description: path });
  });
}

export function copyWorkspacePath({ repo, task }: TaskProps): Promise<boolean> {
  return runAction(async () => copyText((await api.tasks.openWorkspace({ repo, key: task.key })).path));
}

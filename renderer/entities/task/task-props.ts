import type { Task } from '#shared/domain/task.ts';

export interface TaskProps {
  repo: string;
  task: Task;
}

export interface TaskDialogProps extends TaskProps {
  onClose: () => void;
}

import type { ReactNode } from 'react';
import { formatAttemptAuthor } from '#shared/domain/task.ts';
import { RequiredAction } from '#renderer/entities/decision/RequiredAction.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

/** Which task this is and why it is in its state, or else what it needs from the user. */
export function TaskStatusPanel(props: TaskProps): ReactNode {
  const { task } = props;
  const requiresInput = task.status === 'blocked' || task.request !== null;
  const facts = [task.id, task.role, ...task.attempts.slice(-1).map(formatAttemptAuthor)].filter(Boolean).join(' · ');
  return (
    <div className="flex max-h-[45vh] shrink-0 flex-col gap-2 overflow-y-auto px-4 pt-2 pb-1 *:shrink-0">
      <div className="flex gap-3 text-xs">
        <span title={facts} className="max-w-2/5 shrink-0 truncate text-muted">
          {facts}
        </span>
        <p role="status" title={task.reason} className="line-clamp-2 min-w-0 wrap-anywhere">
          {!requiresInput && task.reason}
        </p>
      </div>
      {requiresInput && <RequiredAction {...props} />}
    </div>
  );
}

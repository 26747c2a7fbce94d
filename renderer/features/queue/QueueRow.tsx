import type { ReactNode } from 'react';
import type { Task } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { formatHref } from '#renderer/lib/route.ts';

interface QueueRowProps {
  repo: string;
  task: Task;
  /** Before the title: a position, or what happened. */
  start: ReactNode;
  reason: string;
  children?: ReactNode;
}

export function QueueRow({ repo, task, start, reason, children }: QueueRowProps): ReactNode {
  return (
    <li aria-label={task.id} className="flex items-start gap-3 px-3 py-2.5">
      {start}
      <div className="min-w-0 flex-1">
        <a
          href={formatHref({ screen: 'task', repo, taskKey: task.key })}
          className="flex items-baseline gap-2 hover:underline"
        >
          <span className="truncate font-medium">{getFirstLine(task.spec.scope)}</span>
          <span className="max-w-1/3 shrink-0 truncate text-xs text-muted">{task.id}</span>
        </a>
        <p className="text-xs wrap-anywhere whitespace-pre-line text-muted">{reason}</p>
      </div>
      {children}
    </li>
  );
}

import type { ReactNode } from 'react';
import type { Task } from '#shared/domain/task.ts';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { DuplicateChoices, type DuplicateChoice } from '#renderer/entities/plan/DuplicateChoices.tsx';
import { dropDuplicate } from './cancellation.ts';

/** A launched task that does not start until the user says whether it duplicates another. */
export function BlockedDuplicate({ repo, task }: { repo: string; task: Task }): ReactNode {
  const resolve = useAction((choice: DuplicateChoice) =>
    choice === 'drop'
      ? dropDuplicate({ repo, task })
      : notifyIfPaused(repo, api.tasks.resolveDuplicate({ repo, key: task.key, choice })),
  );
  return (
    <DuplicateChoices
      planId={task.planId}
      scope={task.spec.scope}
      matches={task.duplicates.filter(({ level }) => level === 'likely')}
      onChoose={resolve.run}
    />
  );
}

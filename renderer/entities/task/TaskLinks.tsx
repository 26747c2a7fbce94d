import type { ReactNode } from 'react';
import type { TaskKey } from '#shared/domain/task.ts';
import { formatHref } from '#renderer/lib/route.ts';
import { useRepo } from '#renderer/lib/store/hooks.ts';

function TaskLink({ repo, taskKey }: { repo: string; taskKey: TaskKey }): ReactNode {
  const id = useRepo(repo, ({ tasks }) => tasks.get(taskKey)?.id);
  return (
    <a className="link" href={formatHref({ screen: 'task', repo, taskKey })}>
      {id ?? taskKey}
    </a>
  );
}

export function TaskLinks({ repo, keys }: { repo: string; keys: readonly TaskKey[] }): ReactNode {
  return keys.map((key, index) => (
    <span key={key}>
      {index > 0 && ', '}
      <TaskLink repo={repo} taskKey={key} />
    </span>
  ));
}

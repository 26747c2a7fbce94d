import { navigate } from '#renderer/lib/route.ts';
import { createMoveCommand } from '#renderer/lib/commands/selection.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

/** Binds the keys that leave a task, and returns a function that opens the next one that needs the user, if there is one. */
export function useTaskNavigation({ repo, task }: TaskProps): (() => void) | undefined {
  const others = useRepo(repo, ({ waiting }) => waiting.filter(({ key }) => key !== task.key));
  const next = others.find(({ order }) => order > task.order) ?? others[0];
  const previous = others.findLast(({ order }) => order < task.order) ?? others.at(-1);
  const open = ({ key }: TaskProps['task']): void => navigate({ screen: 'task', repo, taskKey: key });
  useCommands('Task', [
    createMoveCommand('Next task that needs you', 'j', next, open),
    createMoveCommand('Previous task that needs you', 'k', previous, open),
    { title: 'Back to the plan', keys: 'u', run: () => navigate({ screen: 'lanes', repo, planId: task.planId }) },
  ]);
  return next && (() => open(next));
}

import { createCancelEvent } from '#shared/domain/cancellation.ts';
import { isDiscarded } from '#shared/domain/task-graph.ts';
import { createTaskKey, type Task, type TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList } from '#shared/util/text.ts';
import type { Engine } from '../engine.ts';
import { runTaskCommand, requeueTask } from './task-command.ts';

export function resolveDuplicate(engine: Engine, key: TaskKey, choice: 'keep' | 'drop' | 'wait'): Promise<Task> {
  const { paused } = engine.registry.getPlan(engine.registry.getTask(key).planId);
  return runTaskCommand(engine, key, {
    action: 'resolveDuplicate',
    activatesPlan: choice !== 'drop' && !paused,
    apply(task) {
      if (choice === 'drop')
        return engine.registry.appendEvents(
          createCancelEvent(task, 'decision.duplicate_resolved', 'You dropped it as a duplicate.'),
        );
      if (choice === 'keep') return requeueTask(engine, task, 'decision.duplicate_resolved', 'You kept both tasks.');
      const { target } = engine.registry.getPlan(task.planId);
      const duplicatedTasks = task.duplicates
        .filter(({ level, planId }) => level === 'likely' && planId !== task.planId)
        .map(({ planId, taskId }) => engine.registry.getTask(createTaskKey(planId, taskId)))
        .filter((other) => engine.registry.getPlan(other.planId).target === target && !isDiscarded(other));
      if (duplicatedTasks.length === 0)
        throw new UserError(
          `Cannot make task "${task.id}" wait: no task that it duplicates targets ${target}. Keep or drop it.`,
          { code: 'no_duplicate_to_wait_for' },
        );
      const keys = duplicatedTasks.map((other) => other.key);
      requeueTask(engine, task, 'decision.duplicate_resolved', `You made it wait for ${formatList(keys)}.`, {
        dependsOn: [...task.dependsOn, ...keys],
      });
    },
  });
}

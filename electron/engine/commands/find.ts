import { suggestNearestName } from '#shared/contracts/nearest.ts';
import { UserError } from '#shared/util/errors.ts';
import type { State } from '#shared/domain/state.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import type { Task } from '#shared/domain/task.ts';
import { formatList } from '#shared/util/text.ts';

/** By `PLAN/TASK` or by `TASK`. A bare id that several plans use means the one task of that name that has not ended. */
export function findTask(state: State, name: string): Task {
  const exact = state.tasks.get(name);
  if (exact) return exact;
  const tasks = [...state.tasks.values()];
  const named = tasks.filter(({ planId, id }) => id === name || `${planId}/${id}` === name);
  const open = named.filter(({ status }) => !isTerminalStatus(status));
  const candidates = open.length > 0 ? open : named;
  if (candidates.length === 1) return candidates[0] as Task;
  if (candidates.length > 1) {
    throw new UserError(
      `The id "${name}" matches several tasks. Use one of: ${formatList(
        candidates.map(({ key }) => key),
        6,
      )}.`,
      { code: 'ambiguous_task' },
    );
  }
  const recent = tasks.slice(-500).map(({ id, key }) => (name.includes('/') ? key : id));
  throw new UserError(`There is no task ${name}${suggestNearestName(name, recent)}. "jefe status" lists them.`, {
    code: 'not_found',
  });
}

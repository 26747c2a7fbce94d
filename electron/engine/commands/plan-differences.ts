import { isDeepStrictEqual } from 'node:util';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import { formatList } from '#shared/util/text.ts';

function listChangedFields(before: object, after: object): string[] {
  const [old, current] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...current.keys()])].filter(
    (name) => !isDeepStrictEqual(old.get(name), current.get(name)),
  );
}

/** What a plan has changed since it was launched, a phrase a difference. */
export function listPlanDifferences(launched: OrchestrationPlan, given: OrchestrationPlan): string[] {
  const old = new Map(launched.tasks.map((task) => [task.id, task]));
  const ids = new Set(given.tasks.map(({ id }) => id));
  const differences = [
    ...listChangedFields({ ...launched, tasks: null }, { ...given, tasks: null }).map((name) => `${name} changed`),
    ...launched.tasks.filter(({ id }) => !ids.has(id)).map(({ id }) => `task ${id} was removed`),
    ...given.tasks.flatMap((task) => {
      const before = old.get(task.id);
      const fields = before ? listChangedFields(before, task) : [];
      if (!before) return [`task ${task.id} was added`];
      return fields.length > 0 ? [`task ${task.id} changed its ${formatList(fields, 10)}`] : [];
    }),
  ];
  const isReordered = given.tasks.some(({ id }, index) => launched.tasks[index]?.id !== id);
  return differences.length === 0 && isReordered ? ['the order of the tasks changed'] : differences;
}

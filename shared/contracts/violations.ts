/** One broken rule, or one warning. `path` reads like `tasks[1].id`. */
export interface Violation {
  path: string;
  message: string;
}

/** `value` is null exactly when there are violations. */
export interface Checked<Value> {
  value: Value | null;
  violations: Violation[];
  warnings: Violation[];
}

export function formatViolation({ path, message }: Violation): string {
  return path ? `${path}: ${message}` : message;
}

/** The document's own fields first, then task by task. */
export function sortByTaskOrder(violations: readonly Violation[]): Violation[] {
  const taskIndex = ({ path }: Violation): number => Number(/^tasks\[(\d+)/.exec(path)?.[1] ?? -1);
  return violations.toSorted((a, b) => taskIndex(a) - taskIndex(b));
}

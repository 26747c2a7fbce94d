import type { Violation } from '#shared/contracts/violations.ts';
import type { DuplicateMatch, PlanCheck, Routing } from '#shared/domain/planning.ts';

/** Paths are relative to the task, or to the plan. */
export interface Violations {
  errors: Violation[];
  warnings: Violation[];
}

export interface Overlap {
  /** The other task's id. */
  other: string;
  /** This task's glob, then the other's. */
  globs: [string, string];
  /** The other task comes earlier in the plan. */
  isSecond: boolean;
}

export interface TaskFindings extends Violations {
  id: string;
  routing: Routing;
  readOnly: boolean;
  overlaps: Overlap[];
  likely: DuplicateMatch[];
  similar: DuplicateMatch[];
  /** Names the task and `likely`, so that a decision expires when the matches change. */
  decisionKey: string;
}

export interface Findings extends Violations {
  tasks: TaskFindings[];
}

/** Sorts a plan's check by the task that each finding is about. */
export function groupFindings(check: PlanCheck | undefined): Findings {
  const tasks = (check?.tasks ?? []).map(({ duplicates, ...task }): TaskFindings => {
    const likely = duplicates.filter(({ level }) => level === 'likely');
    const similar = duplicates.filter(({ level }) => level === 'similar');
    const decisionKey = JSON.stringify([task.id, ...likely.map(({ taskId }) => taskId).sort()]);
    return { ...task, likely, similar, decisionKey, errors: [], warnings: [], overlaps: [] };
  });
  const findings: Findings = { tasks, errors: [], warnings: [] };

  function addViolation(kind: keyof Violations, violation: Violation): void {
    const [, index, path = ''] = /^tasks\[(\d+)\]\.?(.*)/s.exec(violation.path) ?? [];
    const task = tasks[Number(index)];
    if (task) task[kind].push({ ...violation, path });
    else findings[kind].push(violation);
  }
  for (const violation of check?.violations ?? []) addViolation('errors', violation);
  for (const warning of check?.warnings ?? []) addViolation('warnings', warning);

  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (const { first, second, files } of check?.overlaps ?? []) {
    byId.get(first)?.overlaps.push({ other: second, globs: files, isSecond: false });
    byId.get(second)?.overlaps.push({ other: first, globs: [files[1], files[0]], isSecond: true });
  }
  return findings;
}

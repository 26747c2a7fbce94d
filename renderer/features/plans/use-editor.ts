import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { toast } from 'sonner';
import { listRawTasks } from '#shared/contracts/validate.ts';
import type { Draft, PlanCheck } from '#shared/domain/planning.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import type { Fields } from '#renderer/lib/fields.ts';
import { useDuplicateDecisions, type DuplicateDecisionState } from './duplicate-decisions.ts';
import { groupFindings, type Findings } from './findings.ts';
import { addDependency, removeTask, toText } from './plan-edits.ts';
import { useDraftPlan, type DraftPlan } from './use-draft-plan.ts';

const CHECK_DELAY_MS = 150;

/** Selects the plan's own fields, in place of a task's position. */
export const OVERVIEW = -1;

/** What the parts of the draft's editor share. */
export interface Editor extends DraftPlan, DuplicateDecisionState {
  repo: string;
  draft: Draft;
  tasks: Fields[];
  check: UseQueryResult<PlanCheck>;
  findings: Findings;
  selected: number;
  select: (index: number) => void;
  findTaskIndex: (id: string) => number;
  /** Makes one task wait for another, and selects it. */
  addDependency: (index: number, on: number) => void;
  remove: (index: number, replacementId?: string) => void;
  /** Null unless the last edit removed a task. */
  undoRemoval: (() => void) | null;
}

interface Removal {
  before: Fields;
  index: number;
  /** The plan that it left, as JSON. */
  after: string;
}

export function useEditor(repo: string, draft: Draft): Editor {
  const draftPlan = useDraftPlan(repo, draft);
  const { plan, json, change } = draftPlan;
  const tasks = useMemo(() => listRawTasks(plan), [plan]);
  const [requestedIndex, select] = useState(OVERVIEW);
  const [removals, setRemovals] = useState<Removal[]>([]);
  const check = useVersionedQuery(
    queries.plans.check.queryOptions({ input: { repo, plan }, queryKey: ['planCheck', repo] }),
    {
      version: json,
      debounceMs: CHECK_DELAY_MS,
    },
  );
  const duplicates = useDuplicateDecisions(repo, draft);

  const last = removals.at(-1)?.after === json ? removals.at(-1) : undefined;

  function applyEdit(edit: { plan: Fields; index: number }): void {
    change(edit.plan);
    select(edit.index);
  }

  function remove(index: number, replacementId?: string): void {
    const after = removeTask(plan, index, replacementId);
    setRemovals([...(last ? removals : []), { before: plan, index, after: JSON.stringify(after) }]);
    change(after);
    if (index < requestedIndex) select(requestedIndex - 1);
    toast(`Removed ${toText(tasks[index]?.id) || 'the task'}`, { id: 'removal' });
  }

  function undo({ before, index }: Removal): void {
    setRemovals(removals.slice(0, -1));
    applyEdit({ plan: before, index });
  }

  return {
    ...draftPlan,
    repo,
    draft,
    tasks,
    check,
    findings: useMemo(() => groupFindings(check.data), [check.data]),
    ...duplicates,
    selected: Math.min(requestedIndex, tasks.length - 1),
    select,
    findTaskIndex: (id) => tasks.findIndex((task) => task.id === id),
    addDependency: (index, on) => applyEdit(addDependency(plan, index, on)),
    remove,
    undoRemoval: last ? () => undo(last) : null,
  };
}

import { useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import type { Draft, DuplicateDecisions } from '#shared/domain/planning.ts';
import { queries } from '#renderer/lib/api/queries.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { api } from '#renderer/lib/api/client.ts';
import { usePreferences } from '#renderer/lib/store/preferences.ts';
import type { TaskFindings } from './findings.ts';
import { getDraftStorageKey } from './use-draft-plan.ts';

export interface DuplicateDecisionState {
  /** By `TaskFindings.decisionKey`. */
  decisions: DuplicateDecisions;
  decideDuplicates: (decisions: DuplicateDecisions) => void;
}

/** Moves the decisions that an earlier version stored in localStorage into `draft`. Those of `draft` take priority. */
async function migrateStoredDecisions(repo: string, { id, duplicateDecisions }: Draft): Promise<void> {
  const name = getDraftStorageKey(repo, id);
  const stored = usePreferences.getState().duplicateChoices[name];
  if (!stored) return;
  await api.drafts.decideDuplicates({ repo, id, decisions: { ...stored, ...duplicateDecisions } });
  usePreferences.setState(({ duplicateChoices }) => ({ duplicateChoices: { ...duplicateChoices, [name]: undefined } }));
}

export function useDuplicateDecisions(repo: string, draft: Draft): DuplicateDecisionState {
  const migrate = useEffectEvent(() => runAction(() => migrateStoredDecisions(repo, draft)));
  useEffect(() => void migrate(), []);

  const { data, variables, isPending, mutateAsync } = useMutation(queries.drafts.decideDuplicates.mutationOptions());
  // The response can arrive before the update that contains the same draft.
  const { duplicateDecisions } = data && data.updatedAt > draft.updatedAt ? data : draft;
  return {
    decisions: isPending ? { ...duplicateDecisions, ...variables.decisions } : duplicateDecisions,
    decideDuplicates: (decisions) => void runAction(() => mutateAsync({ repo, id: draft.id, decisions })),
  };
}

export function isOpenDuplicate(task: TaskFindings, decisions: DuplicateDecisions): boolean {
  return task.likely.length > 0 && !decisions[task.decisionKey];
}

/** A task that duplicates one of another plan is blocked at launch. Applies the draft's `decisions` to those tasks. */
export async function applyDuplicateDecisions(
  repo: string,
  planId: string,
  findings: readonly TaskFindings[],
  decisions: DuplicateDecisions,
): Promise<void> {
  const choices = new Map(findings.map(({ id, decisionKey }) => [id, decisions[decisionKey]]));
  for (const { id, key, blocker } of await api.plans.tasks({ repo, planId })) {
    const choice = choices.get(id);
    if (choice && blocker === 'duplicate') await api.tasks.resolveDuplicate({ repo, key, choice });
  }
}

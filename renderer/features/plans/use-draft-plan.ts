import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { isRecord } from '#shared/contracts/shape.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { useConnection } from '#renderer/lib/api/client.ts';
import { api } from '#renderer/lib/api/client.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { getProjection } from '#renderer/lib/store/store.ts';
import type { Fields } from '#renderer/lib/fields.ts';

const SAVE_DELAY_MS = 400;

export interface DraftPlan {
  plan: Fields;
  /** The plan as JSON: it changes exactly when the plan does. */
  json: string;
  change: (plan: Fields) => void;
  saved: boolean;
  saveError: string | null;
  save: () => Promise<void>;
}

/** Returns the key of a draft's entries in the preferences. */
export const getDraftStorageKey = (repo: string, id: string): string => `draft ${repo} ${id}`;

/** Edits are saved as they are made. Unsaved edits are in localStorage, so a reload loses no input. */
export function useDraftPlan(repo: string, listed: Draft): DraftPlan {
  const { id } = listed;
  const [unsaved, setUnsaved] = useUnsent(getDraftStorageKey(repo, id));
  const [savedDraft, setSavedDraft] = useState(listed);
  const stored = (listed.updatedAt > savedDraft.updatedAt ? listed : savedDraft).plan;
  const storedJson = useMemo(() => JSON.stringify(isRecord(stored) ? stored : {}), [stored]);
  const json = unsaved || storedJson;
  const plan = useMemo(() => JSON.parse(json) as Fields, [json]);

  async function save(signal?: AbortSignal): Promise<void> {
    if (!unsaved) return;
    const draft = await api.drafts.save({ repo, id, plan });
    if (!signal || signal.aborted) return;
    setSavedDraft(draft);
    setUnsaved('');
  }

  const link = useConnection((connection) => connection.link);
  const [error, setError] = useState<string | null>(null);
  const autosave = useEffectEvent(async (signal: AbortSignal) => {
    const message = await save(signal).then(() => null, getErrorMessage);
    if (!signal.aborted) setError(message);
  });
  useEffect(() => {
    if (!link) return;
    const controller = new AbortController();
    const timer = setTimeout(() => autosave(controller.signal), SAVE_DELAY_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [unsaved, link]);

  const saveOnUnmount = useEffectEvent(async () => {
    const exists = getProjection(repo).drafts.some((draft) => draft.id === id);
    if (unsaved && (!exists || (await runAction(save)))) setUnsaved('');
  });
  useEffect(() => () => void saveOnUnmount(), []);

  return { plan, json, change: (next) => setUnsaved(JSON.stringify(next)), saved: !unsaved, saveError: error, save };
}

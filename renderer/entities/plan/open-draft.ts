import type { Draft } from '#shared/domain/planning.ts';
import { navigate } from '#renderer/lib/route.ts';
import { changeProjection } from '#renderer/lib/store/store.ts';

/** A call's response can arrive before the update that lists its draft. */
export function openDraft(repo: string, draft: Draft): void {
  changeProjection(repo, (projection) =>
    projection.drafts.some(({ id }) => id === draft.id)
      ? projection
      : { ...projection, drafts: [draft, ...projection.drafts] },
  );
  navigate({ screen: 'plan', repo, draftId: draft.id });
}

import { useMemo, useState } from 'react';
import type { ChangeView } from '#shared/api/changes.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { toggleViewed, useNotes, getViewedKey } from './review-store.ts';
import { groupNotesByPath, listFileNotes, type FileContent } from './rows.ts';
import { buildSlices } from './slices.ts';

export interface ShownFile extends FileContent {
  viewed: boolean;
  toggleCollapsed(): void;
  toggleViewed(): void;
}

/** A change's files with what the user has done to each. A viewed file is collapsed until it is opened manually. */
export function useFiles(view: ChangeView, gates: readonly GateResult[], review: string, split: boolean): ShownFile[] {
  const viewedKeys = useNotes(review, 'viewed');
  const comments = useNotes(review, 'comments');
  const [collapsedOverrides, setCollapsedOverrides] = useState<Record<number, boolean | undefined>>({});
  const slices = useMemo(() => view.files.map((file) => buildSlices(file, split)), [view, split]);

  return useMemo(() => {
    const notes = groupNotesByPath(gates, comments);
    const viewedKeySet = new Set(viewedKeys);
    return view.files.map((file, index) => {
      const viewed = viewedKeySet.has(getViewedKey(file));
      const collapsed = collapsedOverrides[index] ?? viewed;
      return {
        file,
        slices: slices[index] ?? [],
        notes: listFileNotes(file, notes),
        viewed,
        collapsed,
        toggleCollapsed: () => setCollapsedOverrides({ ...collapsedOverrides, [index]: !collapsed }),
        toggleViewed: () => {
          setCollapsedOverrides({ ...collapsedOverrides, [index]: undefined });
          toggleViewed(review, file);
        },
      };
    });
  }, [view, slices, gates, comments, viewedKeys, collapsedOverrides, review]);
}

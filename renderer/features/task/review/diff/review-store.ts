import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { FileDiff } from '#shared/api/changes.ts';
import type { LineComment } from './comments.ts';

export type Layout = 'unified' | 'split';

/** What the user has noted about one task and not yet sent. */
export interface ReviewNotes {
  /** The `viewedMark` of each file that was ticked. */
  viewed: string[];
  comments: LineComment[];
  summary: string;
}

interface ReviewStore {
  layout: Layout;
  treeShown: boolean;
  notes: Record<string, ReviewNotes>;
}

const NO_NOTES: ReviewNotes = { viewed: [], comments: [], summary: '' };
const MAX_STORED_REVIEWS = 200;

export const useReviewStore = create<ReviewStore>()(
  persist((): ReviewStore => ({ layout: 'unified', treeShown: true, notes: {} }), { name: 'jefe.review' }),
);

// Without this, two windows would overwrite each other's comments.
addEventListener('storage', ({ key }) => {
  if (key === 'jefe.review') void useReviewStore.persist.rehydrate();
});

export function getReviewId(repo: string, key: string): string {
  return JSON.stringify([repo, key]);
}

export function useNotes<Part extends keyof ReviewNotes>(review: string, part: Part): ReviewNotes[Part] {
  return useReviewStore(({ notes }) => (notes[review] ?? NO_NOTES)[part]);
}

export function changeNotes(review: string, change: (notes: ReviewNotes) => Partial<ReviewNotes>): void {
  const { [review]: old = NO_NOTES, ...others } = useReviewStore.getState().notes;
  const recent = Object.fromEntries(Object.entries(others).slice(-MAX_STORED_REVIEWS));
  useReviewStore.setState({ notes: { ...recent, [review]: { ...old, ...change(old) } } });
}

/** Null deletes the comment. */
export function changeComment(review: string, id: string, change: Partial<LineComment> | null): void {
  changeNotes(review, ({ comments }) => ({
    comments: comments.flatMap((comment) => (comment.id !== id ? comment : change ? { ...comment, ...change } : [])),
  }));
}

/** Names the file's content, so that the tick goes when the file changes again. */
export function getViewedKey(file: FileDiff): string {
  return `${file.newMode} ${file.newBlob.slice(0, 16)} ${file.path}`;
}

export function toggleViewed(review: string, file: FileDiff): void {
  const viewedKey = getViewedKey(file);
  changeNotes(review, ({ viewed }) => ({
    viewed: viewed.includes(viewedKey) ? viewed.filter((other) => other !== viewedKey) : [...viewed, viewedKey],
  }));
}

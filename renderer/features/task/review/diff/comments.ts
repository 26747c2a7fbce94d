import type { FileDiff } from '#shared/api/changes.ts';
import type { ReviewComment } from '#shared/api/tasks.ts';

/** A line of the file as it was (`old`) or as the task left it (`new`). */
export interface LineLocation {
  side: 'old' | 'new';
  line: number;
}

/** A comment that has not been sent yet. */
export interface LineComment extends LineLocation {
  id: string;
  path: string;
  /** The version of the file that `line` counts in. */
  blob: string;
  quote: string;
  text: string;
  editing: boolean;
  /** The text before the current edit. Absent for a comment that was never saved. */
  savedText?: string;
}

export function isOutdated(comment: LineComment, file: FileDiff | undefined): boolean {
  return file?.[`${comment.side}Blob`] !== comment.blob;
}

/** A line number is sent only where it counts in the files that the agent will find. */
export function toReviewComment(comment: LineComment, file: FileDiff | undefined): ReviewComment {
  const { path, line, side, quote, text } = comment;
  if (side === 'new' && !isOutdated(comment, file)) return { path, line, text };
  return { path, text: `On the ${side === 'old' ? 'removed' : 'earlier'} line ${JSON.stringify(quote)}: ${text}` };
}

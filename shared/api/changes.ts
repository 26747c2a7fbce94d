import { eventIterator } from '@orpc/contract';
import * as z from 'zod';
import type { Change, ChangedFile } from '../domain/change.ts';
import { repoInput, taskKeyInput, procedure, returns } from './base.ts';

export interface FileDiff extends ChangedFile {
  /** Only `text`, `symlink` and `submodule` have lines. */
  kind: 'text' | 'symlink' | 'submodule' | 'binary' | 'image' | 'too_large';
  added: number;
  deleted: number;
  /** Null for a side that has no content. */
  oldBytes: number | null;
  newBytes: number | null;
  /** The position of its first line among the lines of the whole change. */
  firstLine: number;
  /**
   * The patch without its text, so that it can be laid out before it is fetched: the first character of each
   * line, and `@OLD,NEW` with the first line numbers for the header of a hunk.
   */
  outline: string;
}

export interface ChangeView extends Change {
  /** Names the attempt's whole change, for approving exactly what was shown. */
  hash: string;
  files: FileDiff[];
  /** Comes along so that the first screen takes one call. */
  firstPage: string[];
  /** With `sinceSeen`: files in which what the user saw conflicts with what has been merged since. */
  conflicts: string[];
}

/** An attempt's change (by default the last), or with `sinceSeen` only what differs from the user's last view. */
const changeInput = taskKeyInput.extend({ attempt: z.int().min(1).optional(), sinceSeen: z.boolean().optional() });

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);
const viewInput = repoInput.extend({ base: objectId, head: objectId });

/** Secrets are masked in everything that these return. */
export const changes = {
  view: procedure.input(changeInput).output(returns<ChangeView>()),
  /** The lines of a view, `LINES_PER_PAGE` at a time, each with its first character. */
  page: procedure.input(viewInput.extend({ page: z.int().min(0) })).output(returns<string[]>()),
  /** One side of an image as a data URL. `file` is a position in the view's files. */
  image: procedure
    .input(viewInput.extend({ file: z.int().min(0), side: z.enum(['old', 'new']) }))
    .output(returns<string>()),
  /** The whole change as text in git's format, piece by piece. */
  patch: procedure.input(changeInput).output(eventIterator(returns<string>())),
};

import { eventIterator } from '@orpc/contract';
import * as z from 'zod';
import type { Update } from '../domain/live.ts';
import { repoInput, procedure, returns } from './base.ts';

export interface RepoSummary {
  /** The checkout's root. */
  repo: string;
  name: string;
  demo: boolean;
}

export interface DirectoryListing {
  path: string;
  parent: string | null;
  directories: { name: string; path: string; isRepository: boolean }[];
}

/** Calls that need no open repository. */
export const repos = {
  /** The repositories that the user has opened, the latest first. */
  list: procedure.output(returns<RepoSummary[]>()),
  open: procedure.input(z.object({ path: z.string().min(1) })).output(returns<RepoSummary>()),
  /** Takes it off the list. Nothing stored is deleted. */
  remove: procedure.input(repoInput).output(returns<void>()),
  /** For choosing a directory where there is no native dialog. */
  browse: procedure.input(z.object({ path: z.string().optional() })).output(returns<DirectoryListing>()),
  /** Makes a fresh copy of the demo project, trusted, with its plan saved as a draft. */
  demo: procedure.output(returns<RepoSummary & { draftId: string }>()),
};

/** `attended` says that a person is there to answer an agent's questions. */
export const watch = procedure
  .input(repoInput.extend({ attended: z.boolean().default(false) }))
  .output(eventIterator(returns<Update>()));

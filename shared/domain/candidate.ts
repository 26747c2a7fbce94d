import type { Change } from './change.ts';

/** Another task's candidate that a change was made on top of. */
export interface ParentChange {
  key: string;
  hash: string;
}

/** What a change starts from: the target's tip plus the changes of `parents`, as the commit `base`. */
export interface CandidateBase {
  tip: string;
  parents: ParentChange[];
  base: string;
}

export type CandidateSource = 'agent' | 'manual' | 'revert';

/** One immutable change: the unit that is verified, reviewed and merged. */
export interface Candidate extends Change, CandidateBase {
  id: string;
  /** The key of the task that it is for. */
  key: string;
  /** Identifies the content of the change. A clean replay makes a new candidate with the same hash. */
  hash: string;
  paths: string[];
  source: CandidateSource;
}

export function createCandidate(fields: Omit<Candidate, 'id'>): Candidate {
  const { key, source, tip, parents, base, head, hash, paths } = fields;
  return { id: `${key}@${head}`, key, source, tip, parents, base, head, hash, paths };
}

/** Returns the paths that any of `candidates` changes. */
export function listCandidatePaths(candidates: readonly Candidate[]): string[] {
  return [...new Set(candidates.flatMap(({ paths }) => paths))];
}

export function isStackedOn(candidate: Candidate, other: Candidate): boolean {
  return candidate.parents.some(({ key }) => key === other.key);
}

import type { SubAgentResult } from '#shared/contracts/result.ts';
import type { Commands } from '#shared/contracts/settings.ts';
import type { Candidate } from '#shared/domain/candidate.ts';
import type { ChangedFile } from '#shared/domain/change.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { WithdrawnChange } from '#shared/domain/withdrawn-changes.ts';
import type { Repository } from '#electron/platform/git/repository.ts';

/** What a candidate was asked to be. */
export interface Requirements {
  readOnly: boolean;
  /** The globs that it may change; null when unbounded. */
  files: readonly string[] | null;
  verify?: string;
  requireProof?: boolean;
  /** The ids of the findings of `secrets` that the user waived. */
  waivedFindingIds: readonly string[];
  /** The files that its author was given with conflict markers. */
  conflictedPaths: readonly string[];
  /** The withdrawn changes that its author once worked on top of. */
  withdrawnChanges: readonly WithdrawnChange[];
}

/** What a candidate's author says about it. */
export interface ReportedResult {
  result: SubAgentResult | null;
  resultViolations: readonly string[];
  /** The directory that the author worked in, which absolute paths in `result` name. */
  workspace: string | null;
  /** The directory of the stored report. */
  recordDirectory: string;
}

/** All that a gate which runs no command may read. */
export interface StaticGateInput {
  repository: Repository;
  candidate: Candidate;
  files: ChangedFile[];
  requirements: Requirements;
  reported: ReportedResult;
  commands: Commands;
  /** The other open changes for the same target. */
  otherChanges: { id: string; paths: string[] }[];
}

export type StaticGate = (input: StaticGateInput) => GateResult | Promise<GateResult>;

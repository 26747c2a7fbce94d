import type { FailureCause, SandboxKind } from './sandbox.ts';

export type GateStatus = 'passed' | 'failed' | 'flagged' | 'not_checked';

/** Something a gate points at. It never contains a secret's value. */
export interface Finding {
  message: string;
  path?: string;
  /** Line in the changed file, from 1. */
  line?: number;
  /** Names the finding in a waiver; the same secret in the same file keeps its id across attempts. */
  id?: string;
  waived?: boolean;
}

export interface GateResult {
  /** A built-in gate, or a key of `checks`. */
  name: string;
  status: GateStatus;
  summary: string;
  findings?: Finding[];
  command?: string;
  /** Id of the stored output. */
  log?: string;
  failingTests?: string[];
  /** Keys of the other tasks whose changes were in the same run. */
  sharedWith?: string[];
  /** The journal's sequence number when the changes of that run were read. */
  sharedAt?: number;
  /** The same command had already passed on this tree. */
  isCached?: boolean;
  /** Set when the failure was not caused by the task. */
  blame?: 'target' | 'environment';
  /** What the failed command needs that a workspace lacks. `blame` is set too if the target's own run shows it. */
  cause?: FailureCause;
  /** The sandbox that the command ran in. */
  sandbox?: SandboxKind;
  startedAt?: number;
  durationMs?: number;
}

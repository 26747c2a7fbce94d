import type { PlanTask } from '../contracts/plan.ts';
import type { SubAgentResult } from '../contracts/result.ts';
import { UserError } from '../util/errors.ts';
import type { AgentRequest } from './agent.ts';
import type { Candidate, CandidateBase } from './candidate.ts';
import type { Change } from './change.ts';
import type { EventCode } from './event-codes.ts';
import type { GateResult } from './gate.ts';
import type { DuplicateMatch, Routing } from './planning.ts';
import type { DisplayStatus, TaskStatus } from './task-status.ts';
import type { Usage } from './usage.ts';

/** Unique in a repository: `PLAN/TASK`, with `%` and `/` escaped in each part. */
export type TaskKey = string;

export function createTaskKey(planId: string, taskId: string): TaskKey {
  return [planId, taskId].map((part) => part.replaceAll('%', '%25').replaceAll('/', '%2F')).join('/');
}

export function getPlanId(key: TaskKey): string {
  return key.split('/', 1).join().replaceAll('%2F', '/').replaceAll('%25', '%');
}

/** The retry policy counts `weak` (a gate failure) and `failed` (a role failure); it does not count `excused`. */
export type Outcome = 'passed' | 'weak' | 'failed' | 'excused';

export interface Attempt extends CandidateBase {
  /** From 1. */
  number: number;
  /** Null when no agent did the work; `candidate.source` then says what did. */
  agent: string | null;
  /** Id of the stored prompt, transcript and report. */
  record: string;
  workspace: string | null;
  session: string | null;
  startedAt: number;
  deadlineAt: number;
  endedAt: number | null;
  /** Null until the work is saved. A replay on another base replaces it. */
  candidate: Candidate | null;
  /** Files that contained conflict markers when the attempt began. */
  conflicts: string[];
  /** The agent's claim; null when it was invalid. */
  result: SubAgentResult | null;
  resultViolations: string[];
  /** Why the role is known to have failed, whatever the gates say. */
  failure: string | null;
  usage: Usage;
  gates: GateResult[];
  outcome: Outcome | null;
}

/** What the next attempt is told. */
export interface Feedback {
  kind: 'gate_failure' | 'failure' | 'comments' | 'conflict' | 'discarded' | 'answer' | 'interrupted';
  text: string;
  /** `oracle` is asked before the next attempt. */
  needsAdvice?: boolean;
}

export type BlockerKind =
  | 'weak_output'
  | 'role_failure'
  | 'login'
  | 'environment'
  | 'red_target'
  | 'stalled'
  | 'budget'
  | 'request'
  | 'duplicate'
  | 'dependency'
  | 'merge'
  | 'by_hand';

export interface Approval {
  hash: string;
  by: 'person' | 'policy';
  /** Only an explicit approval is valid for a task that is, or later becomes, flagged. */
  byName?: boolean;
  at: number;
}

export interface Waiver {
  gate: string;
  /** One finding of the gate; null waives the whole gate. */
  finding: string | null;
  reason: string;
  at: number;
}

export type WaitReason =
  /** `previousReason` says why the task was returned to its role, if it was. */
  | { code: 'plan_paused' | 'plan_inactive'; previousReason: string }
  | { code: 'dependency' | 'blocked_dependency' | 'predecessor' | 'parent_approval'; keys: TaskKey[] }
  | { code: 'rate_limit'; agent: string; until: number }
  | { code: 'plan_halted' | 'agent_slot' | 'merge_blocked' | 'unspecified' };

export interface Takeover {
  /** What the files in the workspace are compared with. Null while Jefe is rewriting them. */
  start: CandidateBase | null;
  /** The files that were ever given conflict markers there. */
  conflictedPaths: string[];
  /** The user's edits, from when they are saved until the workspace contains them again. */
  pendingChange: Change | null;
  /** When the workspace was given to the user. */
  openedAt: number | null;
}

/** The state that a task had when it was cancelled, which `restore` returns it to. */
export interface Cancellation extends Pick<Task, 'status' | 'reason' | 'reasonCode' | 'blocker' | 'request'> {
  /** It was cancelled with its whole plan. */
  isPlanWide: boolean;
}

export interface ReleasedEdits extends Pick<Takeover, 'conflictedPaths'> {
  candidate: Candidate;
}

export interface Task {
  key: TaskKey;
  planId: string;
  id: string;
  /** Position among all tasks of the repository: launch order, then plan order. */
  order: number;
  spec: PlanTask;
  role: string;
  routing: Routing;
  readOnly: boolean;
  status: TaskStatus;
  /** Why it is in this state; for a waiting task, what it waits for. */
  reason: string;
  reasonCode: EventCode;
  /** Set while `reason` describes a wait. */
  wait: WaitReason | null;
  since: number;
  /** Chosen by the user or the heartbeat, over the plan and the settings. */
  agent: string | null;
  model: string | null;
  /** `spec.files`, as widened by the user; null when unbounded. */
  files: string[] | null;
  dependsOn: TaskKey[];
  /** Tasks that go first without being needed: this one continues if they are rejected. */
  after: TaskKey[];
  attempts: Attempt[];
  /** How many attempts came before the user's last decision; the retry policy counts from there. */
  retryStartIndex: number;
  /** The sequence number of the user's last request for changes. It voids the earlier runs that the task shared. */
  revisedAt?: number;
  feedback: Feedback | null;
  blocker: BlockerKind | null;
  request: AgentRequest | null;
  /** Permission requests that the user allowed while the task was blocked. */
  allowed: string[];
  approval: Approval | null;
  waivers: Waiver[];
  duplicates: DuplicateMatch[];
  /** The change as the user last viewed it. */
  seen: (Change & { hash: string }) | null;
  /** A workspace that the user opened; it stays with the task until that ends. */
  workspace: string | null;
  /** The state of `workspace`. */
  takeover: Takeover | null;
  mergedCommit: string | null;
  /** For a task made by `undo`: the commit that it reverts. */
  reverts: string | null;
  /** Set while the task is cancelled. Earlier versions did not store it. */
  cancellation?: Cancellation | null;
  /** The files of `workspace` when it was returned to the pool, if they differ from the last candidate. */
  releasedEdits?: ReleasedEdits | null;
  /** For a merged task: the revert that is in effect. */
  undoneBy?: TaskKey | null;
}

export function getDisplayStatus({ status, undoneBy }: Task): DisplayStatus {
  return undoneBy ? 'undone' : status;
}

/** Whether the task's result is in effect: its change is in the target, or its report was accepted. */
export function isDelivered(task: Task): boolean {
  return getDisplayStatus(task) === 'merged' || task.status === 'done';
}

export function getLastAttempt(task: Task): Attempt | undefined {
  return task.attempts.at(-1);
}

/** Returns the candidate of the last attempt, if that has one. */
export function findCandidate(task: Task): Candidate | undefined {
  return getLastAttempt(task)?.candidate ?? undefined;
}

/** Returns the last attempt of a task that has reached the gates. */
export function getSavedAttempt(task: Task): Attempt & { candidate: Candidate } {
  const attempt = getLastAttempt(task);
  if (!attempt?.candidate)
    throw new UserError(`${task.id} has no change yet. Let it run first.`, { code: 'no_candidate' });
  return attempt as Attempt & { candidate: Candidate };
}

export function getCandidate(task: Task): Candidate {
  return getSavedAttempt(task).candidate;
}

/** Returns the name that output shows for whoever did the work. No logic may depend on it. */
export function formatAttemptAuthor({ agent, candidate }: Pick<Attempt, 'agent' | 'candidate'>): string {
  return agent ?? (candidate?.source === 'revert' ? 'undo' : 'user');
}

/** Why only a person may approve the task, by name; null when it is clean. */
export function getManualApprovalReason(task: Task): string | null {
  const gates = getLastAttempt(task)?.gates ?? [];
  const flagged = gates.find((gate) => gate.status === 'flagged');
  if (flagged) return `${flagged.name} is flagged: ${flagged.summary}`;
  const checked = gates.some((gate) => gate.command && gate.status === 'passed');
  return checked ? null : 'no command checked it';
}

/** Whether the gates run again on a change that has passed them, and that the user may therefore be reviewing. */
export function isReverifying(task: Task): boolean {
  return task.status === 'verifying' && getLastAttempt(task)?.outcome === 'passed';
}

/** Whether the next step is the user's. */
export function requiresUserAction(task: Task): boolean {
  return task.status === 'verified' || task.status === 'blocked' || task.request !== null;
}

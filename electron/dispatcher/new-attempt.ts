import { parseDurationMs } from '#shared/contracts/duration.ts';
import { DEFAULT_DEADLINE } from '#shared/contracts/plan.ts';
import type { Candidate, CandidateBase } from '#shared/domain/candidate.ts';
import type { Attempt, Task } from '#shared/domain/task.ts';
import { UNKNOWN_USAGE } from '#shared/domain/usage.ts';
import { createRecordId } from '#electron/registry/records.ts';
import { buildDefaultResult } from './agent-result.ts';

export function createAttempt(task: Task, agent: string | null, { tip, parents, base }: CandidateBase): Attempt {
  const startedAt = Date.now();
  return {
    number: task.attempts.length + 1,
    agent,
    record: createRecordId(),
    workspace: null,
    session: null,
    startedAt,
    deadlineAt: startedAt + parseDurationMs(task.spec.deadline ?? DEFAULT_DEADLINE),
    endedAt: null,
    tip,
    parents,
    base,
    candidate: null,
    conflicts: [],
    result: null,
    resultViolations: [],
    failure: null,
    usage: UNKNOWN_USAGE,
    gates: [],
    outcome: null,
  };
}

/** Creates the attempt for a `candidate` that no agent made. */
export function createFinishedAttempt(task: Task, candidate: Candidate, summary: string): Attempt {
  return {
    ...createAttempt(task, null, candidate),
    candidate,
    conflicts: task.takeover?.conflictedPaths ?? [],
    endedAt: Date.now(),
    result: buildDefaultResult(task, candidate.paths, summary),
  };
}

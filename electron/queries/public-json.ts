import type { TraceEntry } from '#shared/domain/events.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { formatAttemptAuthor, type Attempt, type Task } from '#shared/domain/task.ts';

// The JSON that `jefe show` and `jefe trace` print. Scripts rely on these fields, whatever the stored records are called.

const PUBLIC_EVENT_TYPES: Partial<Record<TraceEntry['type'], string>> = {
  'gate.evaluated': 'gate.judged',
  'pass.cached': 'pass.remembered',
  'merge.started': 'landing.started',
  'merge.ended': 'landing.ended',
};

function serializeGate({ isCached, ...gate }: GateResult): object {
  return { ...gate, ...(isCached && { remembered: true }) };
}

function serializeAttempt(attempt: Attempt): object {
  const { candidate, parents, gates, ...fields } = attempt;
  return {
    ...fields,
    agent: formatAttemptAuthor(attempt),
    source: candidate?.source ?? 'agent',
    tip: candidate?.tip ?? attempt.tip,
    foundations: candidate?.parents ?? parents,
    base: candidate?.base ?? attempt.base,
    head: candidate?.head ?? null,
    hash: candidate?.hash ?? null,
    paths: candidate?.paths ?? [],
    gates: gates.map(serializeGate),
  };
}

export function serializeTask({
  attempts,
  retryStartIndex,
  feedback,
  blocker,
  takeover: _takeover,
  cancellation: _cancellation,
  releasedEdits: _releasedEdits,
  ...fields
}: Task): object {
  return {
    ...fields,
    attempts: attempts.map(serializeAttempt),
    ladderStart: retryStartIndex,
    feedback: feedback?.kind === 'gate_failure' ? { ...feedback, kind: 'gaps' } : feedback,
    blocker: blocker === 'merge' ? 'landing' : blocker,
  };
}

export function serializePlan({ commandOverrides, notices, baseline, review, ...fields }: Plan): object {
  return {
    ...fields,
    narrowed: commandOverrides,
    notices: notices.map(({ message }) => message),
    baseline: baseline?.map(serializeGate) ?? null,
    review: review && {
      blockers: review.blockers,
      summary: review.summary,
      record: review.record,
      subject: review.changeSetHash,
    },
  };
}

export function serializeTraceEntry(entry: TraceEntry): object {
  return { ...entry, type: PUBLIC_EVENT_TYPES[entry.type] ?? entry.type };
}

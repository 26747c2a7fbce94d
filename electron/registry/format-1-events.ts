import { createCandidate, type CandidateSource } from '#shared/domain/candidate.ts';
import type { EventCode } from '#shared/domain/event-codes.ts';
import type { JournalEvent } from '#shared/domain/events.ts';
import type { Notice } from '#shared/domain/plan.ts';
import type { TaskKey, WaitReason } from '#shared/domain/task.ts';

/** A record as format 1 stored it. */
// oxlint-disable-next-line typescript/no-explicit-any -- its types no longer exist
type Stored = Record<string, any>;

const RENAMED_TYPES: Record<string, string> = {
  'gate.judged': 'gate.evaluated',
  'pass.remembered': 'pass.cached',
  'landing.started': 'merge.started',
  'landing.ended': 'merge.ended',
};

const STOP_SUFFIXES = {
  plan_paused: 'The plan is paused. Resume it to go on.',
  plan_inactive: 'The plan is not running. Resume it to go on.',
};

/** The fields of a format 1 attempt that are now its candidate's. */
const CANDIDATE_FIELDS = ['tip', 'foundations', 'base', 'head', 'hash', 'paths'];

function renameField(record: Stored, from: string, to: string): Stored {
  const { [from]: value, ...otherFields } = record;
  return from in record ? { ...otherFields, [to]: value } : record;
}

const upgradeGate = (gate: Stored): Stored => renameField(gate, 'remembered', 'isCached');

/** Format 1 had only the sentence, so the upgrade is the one place that reads a code from it. */
function parseWaitReason(reason: string): WaitReason | null {
  for (const [code, suffix] of Object.entries(STOP_SUFFIXES) as [keyof typeof STOP_SUFFIXES, string][]) {
    if (reason.endsWith(suffix)) return { code, previousReason: reason.slice(0, -suffix.length).trim() };
  }
  return reason.startsWith('Waits ') ? { code: 'unspecified' } : null;
}

function upgradePlan(fields: Stored): Stored {
  const plan = { ...renameField(fields, 'narrowed', 'commandOverrides') };
  const parseNotice = (message: string): Notice => ({
    code: message.includes('moved outside Jefe') ? 'external_update' : 'unspecified',
    message,
  });
  if (plan.notices) plan.notices = plan.notices.map(parseNotice);
  if (plan.baseline) plan.baseline = plan.baseline.map(upgradeGate);
  if (plan.review) plan.review = renameField(plan.review, 'subject', 'changeSetHash');
  return plan;
}

function upgradeTask(fields: Stored, code: EventCode): Stored {
  const task = { ...renameField(fields, 'ladderStart', 'retryStartIndex') };
  if (task.blocker === 'landing') task.blocker = 'merge';
  if (task.feedback?.kind === 'gaps') task.feedback = { ...task.feedback, kind: 'gate_failure' };
  return 'reason' in task ? { ...task, reasonCode: code, wait: parseWaitReason(task.reason) } : task;
}

/** An agent's attempt always had a workspace, so an agent that is really named "user" or "undo" stays an agent. */
function getSource({ agent, workspace }: Stored): CandidateSource {
  if (workspace !== null) return 'agent';
  return agent === 'undo' ? 'revert' : agent === 'user' ? 'manual' : 'agent';
}

/** Converts the `fields` that an event sets on an attempt. `attempt` is the whole of it after that event. */
function upgradeAttempt(key: TaskKey, fields: Stored, attempt: Stored): Stored {
  const { tip, foundations: parents, base, head, hash, paths } = attempt;
  const source = getSource(attempt);
  const upgraded = Object.fromEntries(Object.entries(fields).filter(([name]) => !CANDIDATE_FIELDS.includes(name)));
  if (upgraded.gates) upgraded.gates = upgraded.gates.map(upgradeGate);
  if (fields === attempt)
    Object.assign(upgraded, { tip, parents, base, agent: source === 'agent' ? attempt.agent : null });
  if (CANDIDATE_FIELDS.some((name) => name in fields))
    upgraded.candidate = head && hash ? createCandidate({ key, source, tip, parents, base, head, hash, paths }) : null;
  return upgraded;
}

/** Returns a function that converts the events of a format 1 journal, which must be passed to it in order. */
export function createFormat1Upgrader(): (event: object) => JournalEvent {
  const lastAttempts = new Map<TaskKey, Stored>();
  const startAttempt = (key: TaskKey, attempt: Stored): Stored => {
    lastAttempts.set(key, attempt);
    return upgradeAttempt(key, attempt, attempt);
  };

  return (storedEvent) => {
    const stored = storedEvent as Stored;
    const { type, key } = stored;
    const code = `${stored.topic}.unspecified` as EventCode;
    const event: Stored = { ...renameField(stored, 'landing', 'merge'), type: RENAMED_TYPES[type] ?? type, code };
    if (type === 'plan.launched') {
      event.plan = upgradePlan(stored.plan);
      event.tasks = stored.tasks.map((task: Stored) => ({
        ...upgradeTask(task, code),
        takeover: null,
        attempts: task.attempts.map((attempt: Stored) => startAttempt(task.key, attempt)),
      }));
    } else if (type === 'attempt.started') event.attempt = startAttempt(key, stored.attempt);
    else if (stored.attempt && lastAttempts.has(key)) {
      const attempt = { ...lastAttempts.get(key), ...stored.attempt };
      lastAttempts.set(key, attempt);
      event.attempt = upgradeAttempt(key, stored.attempt, attempt);
    }
    if (stored.change)
      event.change = type === 'plan.changed' ? upgradePlan(stored.change) : upgradeTask(stored.change, code);
    if (stored.gate) event.gate = upgradeGate(stored.gate);
    const wait = type === 'task.moved' && parseWaitReason(stored.message);
    if (wait) event.change = { ...event.change, wait };
    if (lastAttempts.has(key)) event.attemptNumber = lastAttempts.get(key)?.number;
    return event as JournalEvent;
  };
}

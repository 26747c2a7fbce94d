import type { AgentPause, JournalEvent, MergeOperation, Pass, TaskChange } from './events.ts';
import type { Plan } from './plan.ts';
import type { Attempt, Task, TaskKey } from './task.ts';

const MAX_CACHED_PASSES = 5_000;

/** The journal, folded. Records are replaced and never edited, so a reader may keep a reference to one. */
export interface State {
  seq: number;
  plans: Map<string, Plan>;
  tasks: Map<TaskKey, Task>;
  /** Each plan's tasks, in plan order. */
  planTasks: Map<string, TaskKey[]>;
  passes: Map<string, Pass>;
  /** The merge that has started and not ended. */
  merge: MergeOperation | null;
  agentPauses: Map<string, AgentPause>;
  /** Where each target was when Jefe last read or updated it. */
  tips: Map<string, string>;
}

export function createEmptyState(): State {
  return {
    seq: 0,
    plans: new Map(),
    tasks: new Map(),
    planTasks: new Map(),
    passes: new Map(),
    merge: null,
    agentPauses: new Map(),
    tips: new Map(),
  };
}

export function listPlanTasks(state: State, planId: string): Task[] {
  return (state.planTasks.get(planId) ?? []).flatMap((key) => state.tasks.get(key) ?? []);
}

function updateRecord<Value>(records: Map<string, Value>, id: string, change: (value: Value) => Partial<Value>): void {
  const value = records.get(id);
  if (!value) throw new Error(`An event names ${JSON.stringify(id)}, which no earlier event made.`);
  records.set(id, { ...value, ...change(value) });
}

/** Returns the attempts of `task`, with the fields that `getFields` gives set on the one that `event` names. */
function updateAttempt(task: Task, event: JournalEvent, getFields: (attempt: Attempt) => Partial<Attempt>): Attempt[] {
  const index = (event.attemptNumber ?? 0) - 1;
  const attempt = task.attempts[index];
  return attempt ? task.attempts.with(index, { ...attempt, ...getFields(attempt) }) : task.attempts;
}

function getChangedFields(
  task: Task,
  event: JournalEvent & { change?: TaskChange; attempt?: Partial<Attempt> },
): Partial<Task> {
  const { change, attempt } = event;
  return attempt ? { ...change, attempts: updateAttempt(task, event, () => attempt) } : { ...change };
}

/** True from when a merge of the task is journalled until its outcome is. Nothing else may change its status then. */
export function isMerging({ merge }: State, key: TaskKey): boolean {
  return merge?.commits.some((commit) => commit.key === key) ?? false;
}

export function applyEvent(state: State, event: JournalEvent): void {
  state.seq = event.seq;
  const transitionFields = {
    reason: event.message,
    reasonCode: event.code,
    wait: null,
    since: event.at,
    blocker: null,
    request: null,
  };
  switch (event.type) {
    case 'plan.launched':
      state.plans.set(event.plan.id, event.plan);
      state.planTasks.set(
        event.plan.id,
        event.tasks.map((task) => task.key),
      );
      for (const task of event.tasks) state.tasks.set(task.key, task);
      return;
    case 'plan.changed':
      return updateRecord(state.plans, event.planId, () => event.change);
    case 'plan.consulted':
      return updateRecord(state.plans, event.planId, (plan) => ({
        consultations: [...plan.consultations, event.consultation],
      }));
    case 'task.moved':
      return updateRecord(state.tasks, event.key, (task) => ({
        ...transitionFields,
        status: event.to,
        ...getChangedFields(task, event),
      }));
    case 'task.changed':
      return updateRecord(state.tasks, event.key, (task) => getChangedFields(task, event));
    case 'attempt.started':
      return updateRecord(state.tasks, event.key, (task) => ({
        ...transitionFields,
        status: event.to,
        approval: null,
        attempts: [...task.attempts, event.attempt],
      }));
    case 'gate.evaluated':
      return updateRecord(state.tasks, event.key, (task) => ({
        attempts: updateAttempt(task, event, ({ gates }) => ({
          gates: [...gates.filter(({ name }) => name !== event.gate.name), event.gate],
        })),
      }));
    case 'agent.changed':
      if (event.pause) state.agentPauses.set(event.agent, event.pause);
      else state.agentPauses.delete(event.agent);
      return;
    case 'pass.cached':
      state.passes.set(event.pass.id, event.pass);
      if (state.passes.size > MAX_CACHED_PASSES) state.passes.delete(state.passes.keys().next().value ?? '');
      return;
    case 'merge.started':
      state.merge = event.merge;
      return;
    case 'merge.ended':
      state.merge = null;
      return;
    case 'target.seen':
      state.tips.set(event.target, event.commit);
      return;
    case 'noted':
      return;
  }
}

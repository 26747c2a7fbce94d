import { createHash } from 'node:crypto';
import { mkdir, open } from 'node:fs/promises';
import { createGateResultEvent } from '#shared/domain/event-factories.ts';
import type { NewEvent } from '#shared/domain/events.ts';
import { createCandidate } from '#shared/domain/candidate.ts';
import type { Task } from '#shared/domain/task.ts';
import { validateEventBatch } from '#electron/registry/event-validation.ts';
import { HEADER } from '#electron/registry/journal-reader.ts';
import { openRegistry } from '#electron/registry/registry.ts';
import { getJournalPath, OWNER_ONLY_FILE, OWNER_ONLY_DIRECTORY } from '#electron/registry/store-files.ts';
import { applyEvent, createEmptyState } from '#shared/domain/state.ts';
import {
  makeLaunchEvent,
  makeTransitionEvent,
  makeLogEvent,
  makeSampleAttempt,
  makeSamplePlan,
  makeSampleTask,
  makeAttemptStartEvent,
} from '#test/support/history.ts';

const TASKS_PER_PLAN = 20;
const EVENT_GAP_MS = 500;
const ROLES = ['developer', 'developer', 'test-engineer', 'doc-writer', 'backend-engineer'];
const GATES = ['contract', 'changes', 'scope', 'secrets', 'tamper', 'build', 'tests', 'verify'];
const VERBS = 'add fix refactor document test speed rename validate cache split'.split(' ');
const NOUNS = 'login cart invoice parser search router upload session queue export billing webhook theme'.split(' ');

const hash = (seed: unknown) => createHash('sha1').update(String(seed)).digest('hex');

function makeTask(planId: string, order: number): Task {
  const [verb, noun] = [VERBS[order % VERBS.length], NOUNS[order % NOUNS.length]];
  const task = makeSampleTask(`${verb}-${noun}-${order}`, { planId, order, role: ROLES[order % ROLES.length] });
  const files = [`src/${noun}/**`, `test/${noun}.test.ts`];
  const scope = `${verb} the ${noun} module so that case ${order} is handled, and keep its public interface as it is.`;
  return { ...task, files, spec: { ...task.spec, scope, files } };
}

/** From launch to merge, with `logEventCount` additional wait events. */
function* generateTaskEvents(task: Task, logEventCount: number, now: number): Generator<NewEvent> {
  const { key, id, planId, role, order } = task;
  for (let note = 0; note < logEventCount; note++) {
    const path = `src/${NOUNS[note % NOUNS.length]}/part${(order * 31 + note) % 5000}.ts`;
    yield makeLogEvent(`Waits for task ${order - note}, which also changes ${path}.`, { key, topic: 'wait' });
  }
  const [base, head, paths] = [hash(order), hash(key), [`src/${id}.ts`, `test/${id}.test.ts`]];
  const startedAt = now + logEventCount * EVENT_GAP_MS;
  yield makeAttemptStartEvent(key, makeSampleAttempt({ record: `record-${order}`, startedAt, tip: base, base }));
  const artifacts = paths.map((path) => ({ path, kind: 'diff' }));
  const result = { schemaVersion: '1.0.0', planId, taskId: id, role, status: 'completed', artifacts, summary: id };
  const usage = { tokens: 20_000 + order, usd: 0.25 };
  const candidate = createCandidate({
    key,
    source: 'agent',
    tip: base,
    parents: [],
    base,
    head,
    hash: hash(head),
    paths,
  });
  const attempt = { candidate, result, usage, endedAt: startedAt + EVENT_GAP_MS };
  yield makeTransitionEvent(key, 'verifying', 'The agent finished, so the gates run.', { topic: 'attempt', attempt });
  for (const [index, name] of GATES.entries()) {
    const times = { startedAt: startedAt + (index + 1) * EVENT_GAP_MS, durationMs: EVENT_GAP_MS };
    const command = index >= 5 ? { command: `npm run ${name}`, log: `log-${order}-${name}` } : {};
    yield createGateResultEvent(task, {
      name,
      status: 'passed',
      summary: `Nothing wrong in ${paths[0]}.`,
      ...times,
      ...command,
    });
  }
  yield makeTransitionEvent(key, 'verified', 'Every gate passed.', { attempt: { outcome: 'passed' } });
  yield makeTransitionEvent(key, 'approved', 'Approved explicitly.', {
    change: { approval: { hash: hash(head), by: 'person', at: now } },
  });
  yield makeTransitionEvent(key, 'merged', `Merged into main as ${head.slice(0, 10)}.`, {
    topic: 'merge',
    change: { mergedCommit: head },
  });
}

/**
 * Writes a store of finished plans, with about `events` events, and its checkpoint and registry as an owner leaves them.
 * Returns the id of the latest plan's first task.
 */
export async function writeHistory(storeDir: string, { tasks, events }: { tasks: number; events: number }) {
  await mkdir(storeDir, OWNER_ONLY_DIRECTORY);
  const file = await open(getJournalPath(storeDir), 'w', OWNER_ONLY_FILE);
  const state = createEmptyState();
  const logEventCount = Math.max(0, Math.round(events / tasks) - GATES.length - 5);
  let now = Date.now() - events * EVENT_GAP_MS * 2;
  let lines = HEADER;
  const add = (event: NewEvent) => {
    const batch = validateEventBatch(state, [event], (now += EVENT_GAP_MS));
    for (const stamped of batch) applyEvent(state, stamped);
    lines += `${JSON.stringify(batch)}\n`;
  };
  for (let first = 0; first < tasks; first += TASKS_PER_PLAN) {
    const planId = `plan-${first / TASKS_PER_PLAN}`;
    const members = Array.from({ length: Math.min(TASKS_PER_PLAN, tasks - first) }, (_, i) =>
      makeTask(planId, first + i),
    );
    add(makeLaunchEvent(makeSamplePlan(planId, { launchedAt: now }), members));
    for (const task of members) for (const event of generateTaskEvents(task, logEventCount, now)) add(event);
    add({
      type: 'plan.changed',
      code: 'plan.finished',
      topic: 'plan',
      message: 'Every task has ended.',
      planId,
      change: { finishedAt: now },
    });
    await file.appendFile(lines);
    lines = '';
  }
  await file.close();
  const registry = await openRegistry(storeDir);
  await registry.history.search({ limit: 1 });
  await registry.close();
  return [...state.tasks.values()].at(-TASKS_PER_PLAN)!.id;
}

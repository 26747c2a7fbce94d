import type { TaskAction } from '#shared/domain/actions.ts';
import type { EventCode } from '#shared/domain/event-codes.ts';
import { createBlockEvent, createReverifyEvent, createTaskEvent } from '#shared/domain/event-factories.ts';
import type { TaskChange } from '#shared/domain/events.ts';
import type { Finding } from '#shared/domain/gate.ts';
import { getLastAttempt, type Task, type TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { formatList, formatSentence, pluralize } from '#shared/util/text.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { Engine } from '../engine.ts';
import { runTaskCommand } from './task-command.ts';

/** Returns the findings of the gate's latest result, if that was a failure. */
function listFailedFindings(task: Task, gate: string): Finding[] {
  const result = task.attempts.flatMap(({ gates }) => gates).findLast(({ name }) => name === gate);
  return result?.status === 'failed' ? (result.findings ?? []) : [];
}

/** Evaluates the candidate again under the user's override. A running attempt continues, and the override applies to it. */
function applyOverride(
  engine: Engine,
  key: TaskKey,
  code: EventCode,
  action: TaskAction,
  decide: (task: Task) => [string, TaskChange],
): Promise<Task> | Task {
  const current = engine.registry.getTask(key);
  if (current.status === 'in_progress') {
    const [reason, change] = decide(current);
    engine.registry.appendEvents(createTaskEvent(current, code, reason, { change }));
    return engine.registry.getTask(key);
  }
  return runTaskCommand(engine, key, {
    action,
    activatesPlan: true,
    apply(task) {
      const [reason, change] = decide(task);
      const { result, gates = [] } = getLastAttempt(task) ?? {};
      const hasFailed = task.status === 'verifying' || gates.some(({ status }) => status === 'failed');
      // Comments are for the agent, so passing gates must not discard them.
      if (!result || !hasFailed || (task.feedback?.kind === 'comments' && task.status !== 'verifying'))
        return engine.registry.appendEvents(createTaskEvent(task, code, reason, { change }));
      engine.registry.appendEvents(
        ...(task.status === 'blocked' ? [] : [createBlockEvent(task, 'weak_output', 'You overrode a gate.')]),
        createReverifyEvent(task, code, `${reason} Its gates run again.`, {
          ...change,
          retryStartIndex: task.attempts.length,
        }),
      );
    },
  });
}

export function extendTaskScope(engine: Engine, key: TaskKey, globs?: readonly string[]): Promise<Task> | Task {
  return applyOverride(engine, key, 'decision.scope_extended', 'widen', (task) => {
    // An agent chose these names, so none may act as a pattern.
    const outOfScopePaths = listFailedFindings(task, 'scope').flatMap(
      ({ path }) => path?.replace(/[*?{}\\]|^!/g, '\\$&') ?? [],
    );
    const added = globs?.length ? globs : outOfScopePaths;
    if (!task.files)
      throw new UserError(`Cannot widen task "${task.id}": it has no "files", so it may already change any file.`, {
        code: 'scope_unbounded',
      });
    if (added.length === 0)
      throw new UserError(`Task "${task.id}" has not failed the "scope" gate. Name the files to add.`, {
        code: 'no_scope_failure',
      });
    return [`You widened its scope by ${formatList(added, 10)}.`, { files: [...new Set([...task.files, ...added])] }];
  });
}

export async function waiveFindings(engine: Engine, key: TaskKey, why: string, ids?: readonly string[]): Promise<Task> {
  const reason = await maskSecrets(why);
  return applyOverride(engine, key, 'decision.findings_waived', 'waive', (task) => {
    const open = listFailedFindings(task, 'secrets').filter(({ waived }) => !waived);
    const unknown = ids?.find((id) => !open.some((finding) => finding.id === id));
    if (open.length === 0)
      throw new UserError(`Task "${task.id}" has no finding of the "secrets" gate to waive.`, { code: 'no_finding' });
    if (unknown)
      throw new UserError(
        `${task.id} has no finding ${unknown}. Its findings: ${formatList(
          open.map(({ id = '' }) => id),
          10,
        )}.`,
      );
    const selectedFindings = open.filter(({ id = '' }) => !ids?.length || ids.includes(id));
    const waivers = selectedFindings.map(({ id = '' }) => ({ gate: 'secrets', finding: id, reason, at: Date.now() }));
    const locations = formatList(
      selectedFindings.map(({ path, line }) => (line ? `${path}:${line}` : `${path}`)),
      10,
    );
    const message = `You waived ${pluralize(selectedFindings.length, 'secret finding')} (${locations}): ${formatSentence(reason)}`;
    return [message, { waivers: [...task.waivers, ...waivers] }];
  });
}

import { createReverifyEvent, createTaskEvent } from '#shared/domain/event-factories.ts';
import type { TaskChange } from '#shared/domain/events.ts';
import { needsOnlyGates } from '#shared/domain/scheduler.ts';
import { findDiscardedDependency, isDiscarded, listRequiredTasks } from '#shared/domain/task-graph.ts';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { findAssignedAgent, getAgentConfig } from '#electron/dispatcher/assignment.ts';
import { findRole } from '#electron/project/roles/roles.ts';
import type { Engine } from '../engine.ts';
import { renewCommands } from './plan-activation.ts';
import { requeueTask, runTaskCommand } from './task-command.ts';

const GENERAL_ROLE = 'developer';

/** Replaces each rejected or cancelled task in `keys` with its own dependencies. */
function removeDiscardedDependencies(engine: Engine, keys: readonly TaskKey[]): TaskKey[] {
  const remainingKeys = keys.flatMap((key) => {
    const task = engine.registry.getTask(key);
    const inheritedKeys = removeDiscardedDependencies(
      engine,
      isDiscarded(task) || task.status === 'done' ? task.dependsOn : [],
    );
    const dependsOnDiscarded = task.status === 'done' && inheritedKeys.join() !== task.dependsOn.join();
    return isDiscarded(task) || dependsOnDiscarded ? inheritedKeys : [key];
  });
  return [...new Set(remainingKeys)];
}

/** Only the task that directly needs a discarded one can be told to continue without it. */
function assertDependenciesCanContinue({ registry }: Engine, task: Task): void {
  const requiredTasks = listRequiredTasks(registry.state.tasks, task);
  const discarded = requiredTasks.find(isDiscarded);
  const first = requiredTasks.find(
    (each) => !isTerminalStatus(each.status) && findDiscardedDependency(registry.state.tasks, each),
  );
  if (!discarded || !first) return;
  throw new UserError(
    `Cannot retry task "${task.id}": it needs ${first.id}, which needs ${discarded.id}, which was ${discarded.status}. Retry or reject ${first.id} first.`,
    { code: 'dependency_blocked' },
  );
}

export interface RetryChoice {
  agent?: string;
  model?: string;
  general?: boolean;
}

export function retryTask(engine: Engine, key: TaskKey, { agent, model, general }: RetryChoice): Promise<Task> {
  return runTaskCommand(engine, key, {
    action: 'retry',
    activatesPlan: true,
    apply(task) {
      if (agent) getAgentConfig(engine.settings.trusted, agent);
      const dependsOn = removeDiscardedDependencies(engine, task.dependsOn);
      assertDependenciesCanContinue(engine, { ...task, dependsOn });
      renewCommands(engine, engine.registry.getPlan(task.planId));
      engine.verifier.targetRuns.clearCache();
      const routing = { role: GENERAL_ROLE, matched: [], reason: `You authorised the general role ${GENERAL_ROLE}.` };
      const change: TaskChange = {
        ...(agent && { agent, model: null }),
        ...(model && { model }),
        ...(general && { role: GENERAL_ROLE, routing }),
      };
      const choices = [agent && `with ${agent}`, model && `on the model ${model}`, general && `as ${GENERAL_ROLE}`];
      const reason = `You retried it${choices.map((choice) => (choice ? ` ${choice}` : '')).join('')}.`;
      const onlyGates = Object.keys(change).length === 0 && needsOnlyGates(task);
      if (task.dependsOn.length > 0) change.dependsOn = dependsOn;
      engine.agents.pauses.resume(
        findAssignedAgent(engine.settings.trusted, change.role ?? task.role, { ...task, ...change })?.name ?? '',
      );
      if (!onlyGates) return requeueTask(engine, task, 'decision.retried', reason, change);
      engine.registry.appendEvents(
        createReverifyEvent(task, 'decision.retried', `${reason} Its gates run again.`, {
          ...change,
          retryStartIndex: task.attempts.length,
        }),
      );
    },
  });
}

export function rerouteTask(engine: Engine, key: TaskKey, name: string): Promise<Task> {
  return runTaskCommand(engine, key, {
    action: 'reroute',
    async apply(task) {
      await engine.settings.requireTrust();
      const { name: role, readOnly } = findRole(engine.settings.trusted.roles, name);
      if (readOnly && !task.readOnly) {
        throw new UserError(`${role} is read-only, and ${task.id} must change files. Choose a role that writes.`, {
          code: 'read_only_role',
        });
      }
      const routing = { role, matched: [], reason: `You chose ${role} over ${task.role}.` };
      engine.registry.appendEvents(
        createTaskEvent(task, 'routing.role_chosen', routing.reason, { change: { role, routing } }),
      );
    },
  });
}

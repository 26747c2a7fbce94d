import type { Api } from '#shared/api/contract.ts';
import type { Task } from '#shared/domain/task.ts';
import { setExitStatus } from '../exit.ts';
import { followPlan } from '../follow.ts';
import type { Options } from '../options.ts';
import { grantTrust, findTask, grantInitialTrust, runInSession, type Session } from '../session.ts';
import { printResult } from '../terminal/output.ts';
import { createRestoreStep, formatSteps, listTaskSteps } from '../views/next-steps.ts';
import { serializeTaskSummaries } from '../views/task-json.ts';
import { isSuccessful, formatTasks } from '../views/tasks.ts';

type Action = (tasks: Api['tasks'], taskRef: { repo: string; key: string }) => Promise<Task>;

async function applyAction(session: Session, id: string, action: Action): Promise<Task> {
  const { key } = await findTask(session, id);
  return action(session.api.tasks, { repo: session.repo, key });
}

/**
 * Applies `action` to task `id` and follows its plan. Sets exit code 1 unless the task succeeds or its plan is paused.
 */
function actAndFollow(id: string, options: Options, action: Action, trust = grantInitialTrust): Promise<void> {
  return runInSession(options, async (session) => {
    await findTask(session, id);
    await trust(session);
    let acted: Task | undefined;
    const { plan, tasks } = await followPlan(
      session,
      async () => (acted = await applyAction(session, id, action)).planId,
    );
    setExitStatus(
      tasks.some(
        (task) => task.key === acted?.key && (isSuccessful(task) || (plan.paused && task.status === 'pending')),
      ),
    );
  });
}

export function printTask(task: Task, options: Options): void {
  printResult(options, serializeTaskSummaries([task]), () => [
    ...formatTasks([task]),
    ...formatSteps(task.status === 'cancelled' ? [createRestoreStep(task)] : listTaskSteps(task), options),
  ]);
}

function actAndPrint(id: string, options: Options, action: Action): Promise<void> {
  return runInSession(options, async (session) => printTask(await applyAction(session, id, action), options));
}

export function rejectTask(id: string, options: Options & { reason?: string }): Promise<void> {
  return actAndPrint(id, options, (tasks, taskRef) => tasks.reject({ ...taskRef, reason: options.reason }));
}

export function reviseTask(id: string, options: Options & { comment: string[] }): Promise<void> {
  const comments = options.comment.map((text) => ({ text }));
  return actAndFollow(id, options, (tasks, taskRef) => tasks.revise({ ...taskRef, comments }), grantTrust);
}

export function retryTask(
  id: string,
  options: Options & { agent?: string; model?: string; general?: boolean },
): Promise<void> {
  const { agent, model, general } = options;
  return actAndFollow(id, options, (tasks, taskRef) => tasks.retry({ ...taskRef, agent, model, general }), grantTrust);
}

export function undoTask(id: string, options: Options): Promise<void> {
  return actAndFollow(id, options, (tasks, taskRef) => tasks.undo(taskRef), grantTrust);
}

export function extendTaskScope(id: string, options: Options & { files?: string[] }): Promise<void> {
  return actAndFollow(id, options, (tasks, taskRef) => tasks.widen({ ...taskRef, files: options.files }));
}

export function waiveFindings(id: string, options: Options & { finding?: string[]; reason: string }): Promise<void> {
  return actAndFollow(id, options, (tasks, taskRef) =>
    tasks.waive({ ...taskRef, findings: options.finding, reason: options.reason }),
  );
}

export function answerRequest(
  id: string,
  options: Options & { allow?: boolean; deny?: boolean; text?: string; request?: string },
): Promise<void> {
  const allow = options.deny ? false : options.allow;
  return actAndFollow(id, options, (tasks, taskRef) =>
    tasks.answer({ ...taskRef, allow, text: options.text, requestId: options.request }),
  );
}

export function resolveDuplicate(choice: 'keep' | 'drop' | 'wait', id: string, options: Options): Promise<void> {
  return (choice === 'drop' ? actAndPrint : actAndFollow)(id, options, (tasks, taskRef) =>
    tasks.resolveDuplicate({ ...taskRef, choice }),
  );
}

export function handBackTask(id: string, options: Options): Promise<void> {
  return actAndFollow(id, options, (tasks, taskRef) => tasks.handBack(taskRef));
}

export function takeOverTask(id: string, options: Options): Promise<void> {
  return runInSession(options, async (session) => {
    const task = await applyAction(session, id, (tasks, taskRef) => tasks.takeOver(taskRef));
    printResult(options, { ...serializeTaskSummaries([task]), workspace: task.workspace }, () => [
      `Work on ${task.id} in ${task.workspace}`,
      ...formatSteps(listTaskSteps(task), options),
    ]);
  });
}

export function rerouteTask(id: string, role: string, options: Options): Promise<void> {
  return actAndPrint(id, options, (tasks, taskRef) => tasks.reroute({ ...taskRef, role }));
}

export function withdrawApproval(id: string, options: Options): Promise<void> {
  return actAndPrint(id, options, (tasks, taskRef) => tasks.withdraw(taskRef));
}

export function sendFollowUp(id: string, text: string, options: Options): Promise<void> {
  return actAndPrint(id, options, (tasks, taskRef) => tasks.followUp({ ...taskRef, text }));
}

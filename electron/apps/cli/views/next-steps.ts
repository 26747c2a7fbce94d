import { hasHandBackFailed, isActionAvailable, type TaskAction } from '#shared/domain/actions.ts';
import { getPlanStatus, isPlanStopped } from '#shared/domain/plan-status.ts';
import { quoteShellWord } from '#shared/util/shell-words.ts';
import { isPlanFinished, type Plan } from '#shared/domain/plan.ts';
import { getLastAttempt, getManualApprovalReason, type Task } from '#shared/domain/task.ts';
import { pluralize } from '#shared/util/text.ts';
import type { Options } from '../options.ts';
import { styleBold, styleDim, type Line } from '../terminal/output.ts';
import { formatTable } from '../terminal/table.ts';

/** A suggested command. `flags` is trusted text; `names` are untrusted and are shell-quoted. */
export interface Step {
  command: string;
  names: string[];
  flags?: string;
  description: string;
}

const MAX_STEP_COUNT = 12;

const COMMAND_ACTIONS: Record<string, TaskAction> = {
  answer: 'answer',
  approve: 'approve',
  cancel: 'cancel',
  drop: 'resolveDuplicate',
  'hand-back': 'handBack',
  keep: 'resolveDuplicate',
  retry: 'retry',
  'take-over': 'takeOver',
  wait: 'resolveDuplicate',
  waive: 'waive',
  widen: 'widen',
};

export function formatCommandLine({ command, names, flags }: Omit<Step, 'description'>, { repo }: Options): string {
  const options = [flags, repo && `--repo ${quoteShellWord(repo)}`];
  const words = names.map(quoteShellWord);
  const rest = names.some((name) => name.startsWith('-')) ? [...options, '--', ...words] : [...words, ...options];
  return ['jefe', command, ...rest].filter(Boolean).join(' ');
}

export const getDisplayId = (task: Task): string => (task.id === task.planId ? task.id : task.key);

export const createRestoreStep = (task: Task): Step => ({
  command: 'restore',
  names: [getDisplayId(task)],
  description: 'undo this',
});

function listRequestSteps(task: Task): Step[] {
  const answer = { command: 'answer', names: [getDisplayId(task)] };
  const requestFlag = task.request?.id ? ` --request ${quoteShellWord(task.request.id)}` : '';
  return task.request?.kind === 'permission'
    ? [{ ...answer, flags: `--allow${requestFlag}`, description: 'allow it, or --deny' }]
    : [{ ...answer, flags: `--text TEXT${requestFlag}`, description: 'answer the agent' }];
}

function listUnblockSteps(task: Task): Step[] {
  const createStep = (command: string, description: string, flags?: string): Step => ({
    command,
    names: [getDisplayId(task)],
    flags,
    description,
  });
  const failed = getLastAttempt(task)?.gates.find(({ status }) => status === 'failed')?.name;
  const showStep = createStep('show', 'show the failure');
  const overrideSteps = [
    ...(failed === 'scope' ? [createStep('widen', 'allow those files')] : []),
    ...(failed === 'secrets' ? [createStep('waive', 'if it is not a secret', '--reason TEXT')] : []),
  ];
  switch (task.blocker) {
    case 'duplicate':
      return [
        createStep('keep', 'run it anyway'),
        createStep('wait', 'run it after the original task'),
        createStep('drop', 'drop it'),
      ];
    case 'by_hand':
      return [
        createStep('hand-back', 'run the gates on your changes'),
        ...(hasHandBackFailed(task) ? [...overrideSteps, createStep('reject', 'discard it')] : []),
      ];
    case 'dependency':
      return [
        ...(task.wait?.code === 'blocked_dependency' ? [] : [createStep('retry', 'continue without its dependency')]),
        createStep('reject', 'discard it'),
      ];
    case 'red_target': {
      const onGate = { names: [task.planId], flags: `--gate ${quoteShellWord(failed ?? 'tests')}` };
      return [
        {
          ...onGate,
          command: 'narrow',
          flags: `${onGate.flags} --command COMMAND`,
          description: 'override the command',
        },
        { ...onGate, command: 'waive', flags: `${onGate.flags} --reason TEXT`, description: 'skip that gate' },
        createStep('retry', 'after fixing the target'),
      ];
    }
    default:
      return [
        showStep,
        ...overrideSteps,
        createStep('retry', 'run its agent again'),
        createStep('take-over', 'finish it manually'),
      ];
  }
}

function listSuggestedSteps(task: Task): Step[] {
  if (task.request) return listRequestSteps(task);
  if (task.status === 'blocked') return listUnblockSteps(task);
  if (task.status !== 'verified') return [];
  const names = [getDisplayId(task)];
  return [
    ...(getManualApprovalReason(task)
      ? [{ command: 'show', names, description: 'show why it needs explicit approval' }]
      : []),
    { command: 'diff', names, description: 'read the change' },
    { command: 'approve', names, description: 'merge it' },
  ];
}

/** Returns the suggested commands for `task`, less those that the engine would reject. */
export function listTaskSteps(task: Task): Step[] {
  return listSuggestedSteps(task).filter(({ command }) => {
    const action = COMMAND_ACTIONS[command];
    return !action || isActionAvailable(task, action);
  });
}

/** `isStopped` says that no process is running the plan. */
export function listPlanSteps(plan: Plan, tasks: readonly Task[], isStopped: boolean): Step[] {
  const names = [plan.id];
  if (isPlanFinished(tasks)) {
    const isUnpublished = plan.pullRequest?.url === null && tasks.some(({ status }) => status === 'merged');
    const publish = isUnpublished ? [{ command: 'publish', names, description: 'open the pull request' }] : [];
    return [{ command: 'report', names, description: 'read what it delivered' }, ...publish];
  }
  const autoApprovable = tasks.filter((task) => task.status === 'verified' && !getManualApprovalReason(task));
  const batchSteps: Step[] = [
    { command: 'diff', names: autoApprovable.slice(0, 1).map(getDisplayId), description: 'read a change' },
    {
      command: 'approve',
      names: autoApprovable.map(getDisplayId),
      description: `merge ${pluralize(autoApprovable.length, 'task')}`,
    },
  ];
  // The journal does not say which plans an owner runs, so with an owner the plan counts as active.
  const activity = isStopped ? null : { activePlanIds: [plan.id], busyPlanIds: [] };
  const canResume = isPlanStopped(getPlanStatus(plan, tasks, activity));
  return [
    ...(autoApprovable.length > 1 ? batchSteps : autoApprovable.flatMap(listTaskSteps)),
    ...tasks.filter((task) => !autoApprovable.includes(task)).flatMap(listTaskSteps),
    ...(canResume ? [{ command: 'resume', names, description: 'run the remaining tasks' }] : []),
  ];
}

export function formatSteps(steps: readonly Step[], options: Options): Line[] {
  const all = [...new Map(steps.map((step) => [formatCommandLine(step, options), step.description]))];
  if (all.length === 0) return [];
  const rows = all.slice(0, MAX_STEP_COUNT).map(([command, description]) => [styleDim(description), command]);
  const more = all.length > MAX_STEP_COUNT ? [styleDim('  "jefe show ID" lists the commands for any other task.')] : [];
  return ['', styleBold('Next:'), ...formatTable(rows, '  '), ...more];
}

import type { DesktopCommand } from '#shared/api/desktop.ts';
import type { RepoSummary } from '#shared/api/repos.ts';
import type { Update } from '#shared/domain/live.ts';
import type { Draft } from '#shared/domain/planning.ts';
import type { Projection } from '#shared/domain/projection.ts';
import { requiresUserAction, type Task } from '#shared/domain/task.ts';

export interface Notice {
  title: string;
  body: string;
  /** The command to send when the notification is clicked. */
  command: DesktopCommand;
}

const MAX_BODY_LENGTH = 200;

function describeRequiredAction(task: Task): string {
  if (task.status === 'verified') return 'is ready for review';
  return task.status === 'blocked' ? 'is blocked' : 'waits for your answer';
}

/** Returns the drafts whose planner has asked a question. */
export function listQuestions(drafts: readonly Draft[]): Draft[] {
  return drafts.filter(({ state }) => state === 'question');
}

/** Linux's notification servers read a body as markup, and these texts can come from agents. */
function createNotice(title: string, text: string, command: DesktopCommand): Notice {
  return { title, body: text.slice(0, MAX_BODY_LENGTH).replaceAll('<', '‹').replaceAll('>', '›'), command };
}

function listTaskNotices({ repo, name }: RepoSummary, tasks: Task[]): Notice[] {
  if (tasks.length > 1) {
    return [
      createNotice(`${name}: ${tasks.length} tasks need you`, tasks.map(({ id }) => id).join(', '), { name: 'inbox' }),
    ];
  }
  return tasks.map((task) =>
    createNotice(
      `${name}: ${task.id} ${describeRequiredAction(task)}`,
      task.status === 'blocked' ? task.reason : task.spec.scope,
      {
        name: 'show-task',
        repo,
        key: task.key,
      },
    ),
  );
}

/** Returns the notices for the changes from `before` to `update`. The initial snapshot produces none. */
export function listNotices(summary: RepoSummary, before: Projection, update: Update): Notice[] {
  if (update.first) return [];
  const show: DesktopCommand = { name: 'open-repository', path: summary.repo };
  const previousActions = new Map(before.waiting.map((task) => [task.key, describeRequiredAction(task)]));
  const tasks = update.tasks.filter(
    (task) => requiresUserAction(task) && previousActions.get(task.key) !== describeRequiredAction(task),
  );
  const finished = update.plans.filter(
    (plan) => plan.finishedAt !== null && before.plans.get(plan.id)?.finishedAt === null,
  );
  const askedIds = listQuestions(before.drafts).map(({ id }) => id);
  const questions = listQuestions(update.drafts ?? []).filter(({ id }) => !askedIds.includes(id));
  const fatalError = update.live?.fatalError;
  return [
    ...listTaskNotices(summary, tasks),
    ...questions.map(({ note }) => createNotice(`${summary.name}: the planner asks`, note ?? '', { name: 'inbox' })),
    ...finished.map((plan) => createNotice(`${summary.name}: ${plan.id} has finished`, plan.goal, show)),
    ...(fatalError && fatalError !== before.live.fatalError
      ? [createNotice(`${summary.name}: work has stopped`, fatalError, show)]
      : []),
  ];
}

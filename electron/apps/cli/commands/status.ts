import { isPlanFinished } from '#shared/domain/plan.ts';
import { pluralize } from '#shared/util/text.ts';
import type { Options } from '../options.ts';
import { readStoredStatus, type StoredStatus } from '../stored-status.ts';
import { styleDim, printResult, printToStderr, formatWarning, type Line } from '../terminal/output.ts';
import { formatSteps, listPlanSteps } from '../views/next-steps.ts';
import { serializeTaskSummaries } from '../views/task-json.ts';
import { isRunning, formatPlan } from '../views/tasks.ts';

const RECENT_PLAN_COUNT = 3;

function formatStatus({ plans, hasOwner }: StoredStatus, options: Options & { all?: boolean }): Line[] {
  if (plans.length === 0) return ['No plans yet. Start with: jefe do "a small task", or: jefe plan "a larger goal"'];
  const shown = plans.filter(
    ({ tasks }, index) => options.all || index >= plans.length - RECENT_PLAN_COUNT || !isPlanFinished(tasks),
  );
  const hidden = plans.length - shown.length;
  const open = shown.filter(({ tasks }) => !isPlanFinished(tasks)).toReversed();
  return [
    ...(hidden > 0 ? [styleDim(`Not shown: ${pluralize(hidden, 'finished plan')}. Add --all to see them.`), ''] : []),
    ...shown.flatMap(({ plan, tasks }, index) => [...(index > 0 ? [''] : []), ...formatPlan(plan, tasks)]),
    ...formatSteps(
      open.flatMap(({ plan, tasks }) => listPlanSteps(plan, tasks, !hasOwner)),
      options,
    ),
  ];
}

export async function printStatus(planId: string | undefined, options: Options & { all?: boolean }): Promise<void> {
  const stored = await readStoredStatus(options.repo ?? '.', planId);
  const tasks = stored.plans.flatMap((each) => each.tasks);
  if (!stored.hasOwner && tasks.some(isRunning)) {
    printToStderr(
      formatWarning(
        'Some tasks are recorded as running, but their Jefe process has exited. Their changes are retained.',
      ),
    );
  }
  printResult(options, serializeTaskSummaries(tasks), () => formatStatus(stored, options));
}

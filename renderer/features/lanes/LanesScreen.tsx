import { Columns3, Plus } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { getPlanStatus } from '#shared/domain/plan-status.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { DisplayStatus } from '#shared/domain/task-status.ts';
import { getDisplayStatus } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { showOverlay } from '#renderer/lib/overlay.ts';
import { navigate } from '#renderer/lib/route.ts';
import { usePlans, usePlanTasks, useRepo } from '#renderer/lib/store/hooks.ts';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { EmptyState, Loading } from '#renderer/ui/states.tsx';
import { Board } from './Board.tsx';
import { PlanActions } from './PlanActions.tsx';
import { PlanNotices } from './PlanNotices.tsx';
import { PlanSummary } from './PlanSummary.tsx';
import { getPlanAppearance } from '#renderer/entities/plan/plan-appearance.ts';

function PlanLanes({ repo, plan }: { repo: string; plan: Plan }): ReactNode {
  const tasks = usePlanTasks(repo, plan.id);
  const state = useRepo(repo, ({ live }) => getPlanStatus(plan, tasks, live));
  const { word, ...appearance } = getPlanAppearance(state, tasks);
  const [only, setOnly] = useState<DisplayStatus | null>(null);
  if (only && !tasks.some((task) => getDisplayStatus(task) === only)) setOnly(null);
  const shown = { repo, plan, tasks };
  return (
    <>
      <PageHeader title={getFirstLine(plan.goal)} detail={<Badge {...appearance}>{word}</Badge>}>
        <PlanActions {...shown} state={state} />
      </PageHeader>
      <div className="flex flex-col border-b px-4 pt-3 pb-1.5">
        <PlanSummary plan={plan} tasks={tasks} only={only} onFilter={setOnly} />
        <PlanNotices {...shown} state={state} />
      </div>
      {tasks.length ? <Board {...shown} only={only} /> : <Loading />}
    </>
  );
}

export function LanesScreen({ repo, planId }: { repo: string; planId?: string }): ReactNode {
  const plans = usePlans(repo);
  const latest = (plans.find(({ finishedAt }) => finishedAt === null) ?? plans[0])?.id;
  // The address names the plan, so that the screen stays on it when it finishes or another is launched.
  useEffect(() => {
    if (planId === undefined && latest) navigate({ screen: 'lanes', repo, planId: latest }, { replace: true });
  }, [repo, planId, latest]);

  const plan = plans.find(({ id }) => id === planId);
  if (plan) return <PlanLanes repo={repo} plan={plan} />;
  if (planId === undefined && latest) return null;
  const actions = (
    <>
      <LinkButton variant="primary" icon={Plus} keys="c" to={{ screen: 'plan', repo }}>
        New plan
      </LinkButton>
      <Button onClick={() => showOverlay('add-task')}>Add a single task</Button>
    </>
  );
  return (
    <>
      <PageHeader title="Lanes" />
      <EmptyState icon={Columns3} title={planId ? `There is no plan ${planId} here` : 'No plan yet'} actions={actions}>
        Launch a plan, and each of its roles gets a live lane here.
      </EmptyState>
    </>
  );
}

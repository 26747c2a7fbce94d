import { CirclePause, GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PlanStatus } from '#shared/domain/plan-status.ts';
import { findHaltingTask, type Plan } from '#shared/domain/plan.ts';
import { getDisplayStatus, type Task } from '#shared/domain/task.ts';
import { pluralize } from '#shared/util/text.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { formatDateTime } from '#renderer/lib/format.ts';
import { Notice } from '#renderer/ui/states.tsx';
import { getPlanAppearance } from '#renderer/entities/plan/plan-appearance.ts';
import { ReviewResultNotice } from '#renderer/entities/plan/ReviewResultNotice.tsx';

interface NoticesProps {
  repo: string;
  plan: Plan;
  tasks: readonly Task[];
  state: PlanStatus;
}

function Halted({ repo, plan, task }: { repo: string; plan: Plan; task: Task }): ReactNode {
  const policy = { ...plan.policy, keepGoing: true };
  const keepGoing = useAction(() => api.plans.resume({ repo, planId: plan.id, policy }));
  const actions = (
    <>
      <LinkButton size="sm" to={{ screen: 'task', repo, taskKey: task.key }}>
        Decide
      </LinkButton>
      <Button size="sm" pending={keepGoing.pending} onClick={keepGoing.run}>
        Continue with the rest
      </Button>
    </>
  );
  return (
    <Notice tone="danger" title={`${task.id} is blocked.`} actions={actions}>
      Nothing new starts until you decide.
    </Notice>
  );
}

function StateNotice({ repo, plan, tasks, state }: NoticesProps): ReactNode {
  const blocked = findHaltingTask(plan, tasks);
  if (state === 'halted' && blocked) return <Halted repo={repo} plan={plan} task={blocked} />;
  if (state === 'interrupted') {
    return (
      <Notice tone="warning" title="Jefe stopped while this plan ran.">
        Its work is kept, and no agent starts until you resume it.
      </Notice>
    );
  }
  if (state === 'paused')
    return <Notice icon={CirclePause}>Nothing new starts until you resume. Running agents finish.</Notice>;
  if (state !== 'finished' || tasks.length === 0) return null;
  const mergedCount = tasks.filter((task) => getDisplayStatus(task) === 'merged').length;
  const { tone, icon } = getPlanAppearance(state, tasks);
  return (
    <Notice tone={tone} icon={icon} title="This plan has finished.">
      {pluralize(mergedCount, 'task')} merged into {plan.target}. The report has what was delivered and what is
      unresolved.
    </Notice>
  );
}

function PullRequest({ repo, plan, tasks }: NoticesProps): ReactNode {
  const publish = useAction(() => api.plans.publish({ repo, planId: plan.id }));
  if (!plan.pullRequest) return null;
  const { base, url, error } = plan.pullRequest;
  const action = tasks.some(({ status }) => status === 'merged') && (
    <Button size="sm" pending={publish.pending} onClick={publish.run}>
      {url ? 'Push again' : 'Open the pull request'}
    </Button>
  );
  return (
    <Notice tone={error ? 'danger' : 'accent'} icon={GitPullRequest} actions={action}>
      This plan merges into {plan.target}, for a pull request into {base}. {error}{' '}
      {url && (
        <a className="link" href={url} target="_blank" rel="noreferrer">
          {url}
        </a>
      )}
    </Notice>
  );
}

function BaselineFailures({ plan }: { plan: Plan }): ReactNode {
  const failed = plan.baseline?.filter(({ status }) => status === 'failed') ?? [];
  return failed.map(({ name, summary }) => {
    const waiver = plan.waivers.find(({ gate }) => gate === name);
    return (
      <Notice key={name} tone="warning" title={`${plan.target} already failed ${name} at launch.`}>
        {waiver ? `You waived this gate: ${waiver.reason}` : summary}
      </Notice>
    );
  });
}

export function PlanNotices(props: NoticesProps): ReactNode {
  const { repo, plan, state } = props;
  const pausedAgents = useRepo(repo, ({ live }) => live.pausedAgents);
  return (
    <div role="status" tabIndex={0} className="my-1.5 flex max-h-[30vh] flex-col gap-1.5 overflow-y-auto empty:hidden">
      <StateNotice {...props} />
      <BaselineFailures plan={plan} />
      {plan.review && <ReviewResultNotice subject="the combined result" result={plan.review} />}
      <PullRequest {...props} />
      {state !== 'finished' && (
        <>
          {pausedAgents.map(({ agent, until }) => (
            <Notice key={agent} tone="warning" icon={CirclePause} title={`${agent} has hit a rate limit.`}>
              Its tasks resume automatically on {formatDateTime(until)}.
            </Notice>
          ))}
          {plan.notices.map(({ message: notice }) => (
            <Notice key={notice}>{notice}</Notice>
          ))}
        </>
      )}
    </div>
  );
}

import { ArrowLeft, ArrowRight, CircleDashed, Eye, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Plan } from '#shared/domain/plan.ts';
import { getDisplayStatus, getLastAttempt, getPlanId, type Task } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { navigate } from '#renderer/lib/route.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { ReviewTab } from './review/ReviewTab.tsx';
import { useMarkViewed } from './use-mark-viewed.ts';
import { usePlan, usePlanTasks, useTask } from '#renderer/lib/store/hooks.ts';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Tabs } from '#renderer/ui/Tabs.tsx';
import { StatusBadge } from '#renderer/ui/badges.tsx';
import { Select } from '#renderer/ui/inputs.tsx';
import { EmptyState, Loading } from '#renderer/ui/states.tsx';
import { AttemptsTab } from './AttemptsTab.tsx';
import { DetailsTab } from './DetailsTab.tsx';
import { TaskStatusPanel } from './TaskStatusPanel.tsx';
import { TaskMenu } from './TaskMenu.tsx';
import { TranscriptTab } from './TranscriptTab.tsx';
import { Prompt } from '#renderer/entities/record/Prompt.tsx';
import { listRuns } from './runs.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { useTaskNavigation } from './use-task-navigation.ts';

const TABS = [
  { value: 'review', label: 'Review' },
  { value: 'transcript', label: 'Transcript' },
  { value: 'prompt', label: 'Prompt' },
  { value: 'attempts', label: 'Attempts' },
  { value: 'details', label: 'Details' },
] as const;

type Tab = (typeof TABS)[number]['value'];

/** Without a `record`, the screen follows the task's last attempt. */
interface TabLocation {
  tab?: string;
  record?: string;
}

function getInitialTab(task: Task): Tab {
  const attempt = getLastAttempt(task);
  if (!attempt) return 'details';
  return attempt.candidate?.head && !task.request ? 'review' : 'transcript';
}

function TaskView({ repo, task, plan, location }: TaskProps & { plan: Plan; location: TabLocation }): ReactNode {
  const [first] = useState(() => getInitialTab(task));
  const [decisionSlot, setDecisionSlot] = useState<HTMLElement | null>(null);
  const tab = TABS.find(({ value }) => value === location.tab)?.value ?? first;
  const last = getLastAttempt(task);
  const runs = listRuns(plan, task).filter(({ attempt }) => attempt || tab !== 'review');
  // A change that waits for a decision is never replaced while it is displayed.
  const [pinnedRecord, setPinnedRecord] = useState<string>();
  if (!pinnedRecord && last && tab === 'review' && task.status === 'verified') setPinnedRecord(last.record);
  const run =
    runs.find(({ record }) => record === (location.record ?? pinnedRecord)) ?? runs.findLast(({ attempt }) => attempt);
  function navigateToTab(to: TabLocation): void {
    navigate({ screen: 'task', repo, taskKey: task.key, tab, record: location.record, ...to }, { replace: true });
    setPinnedRecord(undefined);
  }

  useMarkViewed({ repo, task }, tab === 'review' && run?.attempt === last);
  const openNext = useTaskNavigation({ repo, task });
  useCommands(
    'Task',
    TABS.map(({ value, label }, index) => ({
      title: `Show: ${label}`,
      keys: `${index + 1}`,
      run: () => navigateToTab({ tab: value }),
    })),
  );

  function renderContent(): ReactNode {
    if (tab === 'details') return <DetailsTab repo={repo} task={task} />;
    if (!run) {
      return (
        <EmptyState icon={CircleDashed} title="This task has not started">
          {task.reason}
        </EmptyState>
      );
    }
    if (tab === 'attempts') return <AttemptsTab repo={repo} task={task} plan={plan} />;
    if (tab === 'prompt') return <Prompt repo={repo} record={run.record} version={task.reason} />;
    if (tab === 'transcript' || !run.attempt) return <TranscriptTab repo={repo} task={task} record={run.record} />;
    return (
      <ReviewTab
        repo={repo}
        task={task}
        plan={plan}
        attempt={run.attempt}
        decisionSlot={decisionSlot}
        navigateToTab={navigateToTab}
      />
    );
  }

  const picker = runs.length > 1 && tab !== 'attempts' && tab !== 'details' && (
    <Select
      aria-label="Attempt"
      className="max-w-64 text-xs"
      value={run?.record}
      onChange={({ target }) => navigateToTab({ record: target.value === last?.record ? undefined : target.value })}
    >
      {runs.map(({ record, label, agent }) => (
        <option key={record} value={record}>
          {label} · {agent}
        </option>
      ))}
    </Select>
  );
  const toPlan = { screen: 'lanes', repo, planId: plan.id } as const;
  return (
    <>
      <PageHeader
        title={getFirstLine(task.spec.scope)}
        start={
          <LinkButton
            to={toPlan}
            variant="ghost"
            size="icon"
            icon={ArrowLeft}
            aria-label="Back to the plan"
            className="-ml-2"
          />
        }
        detail={<StatusBadge status={getDisplayStatus(task)} />}
      >
        <div ref={setDecisionSlot} className="flex gap-2 empty:hidden" />
        {task.status === 'verified' && tab !== 'review' && (
          <Button variant="primary" icon={Eye} onClick={() => navigateToTab({ tab: 'review', record: undefined })}>
            Review the change
          </Button>
        )}
        {openNext && task.status !== 'verified' && (
          <Button icon={ArrowRight} keys="j" onClick={openNext}>
            Next
          </Button>
        )}
        <TaskMenu repo={repo} task={task} plan={plan} />
      </PageHeader>
      <TaskStatusPanel repo={repo} task={task} />
      <Tabs
        label="Task"
        value={tab}
        onChange={(next) => navigateToTab({ tab: next })}
        options={TABS.map((each) => ({ ...each, count: each.value === 'attempts' ? task.attempts.length : 0 }))}
        end={picker}
      >
        {renderContent()}
      </Tabs>
    </>
  );
}

export function TaskScreen({ repo, taskKey, ...location }: TabLocation & { repo: string; taskKey: string }): ReactNode {
  const task = useTask(repo, taskKey);
  const plan = usePlan(repo, getPlanId(taskKey));
  const siblings = usePlanTasks(repo, plan?.id);
  if (task && plan) return <TaskView repo={repo} task={task} plan={plan} location={location} />;
  if (plan && siblings.length === 0) return <Loading />;
  const actions = <LinkButton to={{ screen: 'lanes', repo }}>Go to the lanes</LinkButton>;
  return (
    <EmptyState icon={SearchX} title="There is no such task" actions={actions}>
      {taskKey} is not in this repository.
    </EmptyState>
  );
}

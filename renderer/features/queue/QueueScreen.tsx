import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateRun } from '#shared/domain/live.ts';
import type { TaskKey } from '#shared/domain/task.ts';
import { pluralize } from '#shared/util/text.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useLive, useRepo, useTask } from '#renderer/lib/store/hooks.ts';
import { TaskLinks } from '#renderer/entities/task/TaskLinks.tsx';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Page, Section } from '#renderer/ui/Page.tsx';
import { QueueHistory } from './QueueHistory.tsx';
import { QueueRow } from './QueueRow.tsx';
import { RunningGate } from '#renderer/entities/gate/RunningGate.tsx';

const PURPOSES: Record<GateRun['purpose'], string> = {
  queue: 'To merge',
  speculative: 'Before approval',
  task: 'For review',
  target: 'The target alone',
};

function Queued({ repo, taskKey, position }: { repo: string; taskKey: TaskKey; position: number }): ReactNode {
  const task = useTask(repo, taskKey);
  const withdraw = useAction(() => api.tasks.withdraw({ repo, key: taskKey }));
  if (!task) return null;
  const start = (
    <span className="h-5 min-w-5 shrink-0 rounded-full bg-accent-soft px-1 text-center text-xs leading-5 font-medium text-accent">
      {position}
    </span>
  );
  return (
    <QueueRow repo={repo} task={task} start={start} reason={task.reason}>
      <Button size="sm" className="-my-0.5" pending={withdraw.pending} onClick={withdraw.run}>
        Withdraw
      </Button>
    </QueueRow>
  );
}

function Testing({ repo, run }: { repo: string; run: GateRun }): ReactNode {
  return (
    <li className="flex flex-col gap-1 px-3 py-2.5">
      <p className="wrap-anywhere">
        <span className="mr-2 font-medium">{PURPOSES[run.purpose]}</span> <TaskLinks repo={repo} keys={run.keys} />
        {run.keys.length > 1 && <span className="text-muted">, together</span>}
      </p>
      <RunningGate repo={repo} run={run} />
    </li>
  );
}

export function QueueScreen({ repo }: { repo: string }): ReactNode {
  const { queue, runs } = useLive(repo);
  const verified = useRepo(repo, ({ waiting }) => waiting.filter(({ status }) => status === 'verified'));
  return (
    <>
      <PageHeader title="Merge queue">
        {verified[0] && (
          <LinkButton icon={Eye} to={{ screen: 'task', repo, taskKey: verified[0].key }}>
            Review {pluralize(verified.length, 'waiting task')}
          </LinkButton>
        )}
      </PageHeader>
      <Page>
        <Section title="In the queue" description="Approved tasks are tested together, then merged in this order.">
          {queue.length === 0 ? (
            <p className="rounded-lg border border-dashed p-6 text-center text-muted">
              No task is waiting to be merged. Approve a verified task and it joins the queue.
            </p>
          ) : (
            <ol className="card divide-y">
              {queue.map((key, index) => (
                <Queued key={key} repo={repo} taskKey={key} position={index + 1} />
              ))}
            </ol>
          )}
        </Section>
        {runs.length > 0 && (
          <Section title="Being tested">
            <ul className="card divide-y">
              {runs.map((run) => (
                <Testing key={run.id} repo={repo} run={run} />
              ))}
            </ul>
          </Section>
        )}
        <QueueHistory repo={repo} />
      </Page>
    </>
  );
}

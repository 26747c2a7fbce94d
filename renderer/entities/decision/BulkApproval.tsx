import { CheckCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { findCandidate, getLastAttempt, getManualApprovalReason, type Task } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { formatList, getFirstLine, pluralize } from '#shared/util/text.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { GateSummary } from '#renderer/entities/gate/GateSummary.tsx';
import { getProjection, getRepoName } from '#renderer/lib/store/store.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { Notice } from '#renderer/ui/states.tsx';

interface RepoTask {
  repo: string;
  task: Task;
}

const isAutoApprovable = ({ task }: RepoTask): boolean => getManualApprovalReason(task) === null;

/** Each repository approves all of its tasks or none, whatever the others do. Reports the outcome for each. */
async function approveTasks(chosen: readonly RepoTask[]): Promise<void> {
  const outcomes: string[] = [];
  let approvedCount = 0;
  for (const repo of new Set(chosen.map((entry) => entry.repo))) {
    const repoTasks = chosen.filter((entry) => entry.repo === repo).map(({ task }) => task);
    const tasks = repoTasks.map((task) => ({ key: task.key, hash: findCandidate(task)?.hash ?? '' }));
    const taskIds = formatList(repoTasks.map(({ id }) => id));
    try {
      await api.tasks.approve({ repo, tasks, byName: false });
      approvedCount += tasks.length;
      outcomes.push(`${getRepoName(repo)}: approved ${taskIds}.`);
    } catch (error) {
      outcomes.push(`${getRepoName(repo)}: did not approve ${taskIds}. ${getErrorMessage(error)}`);
    }
  }
  const total = pluralize(chosen.length, 'task');
  if (approvedCount === chosen.length) toast.success(`Approved ${total}`);
  else toast.warning(`Approved ${approvedCount} of ${total}`, { description: outcomes.join('\n'), duration: Infinity });
}

const formatPlanName = ({ repo, task }: RepoTask): string => `${getRepoName(repo)} · ${task.planId}`;

function Confirmation({ verified, onClose }: { verified: readonly RepoTask[]; onClose: () => void }): ReactNode {
  const approvable = verified.filter(isAutoApprovable);
  const remainingCount = verified.length - approvable.length;
  const objections = new Set(
    approvable.flatMap((entry) => {
      const blockers = getProjection(entry.repo).plans.get(entry.task.planId)?.review?.blockers ?? [];
      return blockers.map((blocker) => `${formatPlanName(entry)}: ${blocker}`);
    }),
  );
  const action = useAction(() => approveTasks(approvable).finally(onClose));
  return (
    <Dialog
      title={`Approve ${pluralize(approvable.length, 'auto-approvable task')}?`}
      description="A command checked each of them, and no gate flagged any. They are tested together before they are merged."
      wide
      onClose={onClose}
      submit={{ label: 'Approve', ...action }}
    >
      {[...objections].map((objection) => (
        <Notice key={objection} tone="warning" title="The plan’s reviewer objects.">
          {objection}
        </Notice>
      ))}
      <div className="flex max-h-80 flex-col rounded-lg border">
        <VirtualList label="Auto-approvable tasks" items={approvable} getKey={(_, index) => index} rowHeight={48}>
          {({ repo, task }) => (
            <div className="flex h-12 items-center gap-3 px-3">
              <span className="min-w-0 flex-1">
                <span className="block truncate">{getFirstLine(task.spec.scope)}</span>
                <span className="block truncate text-xs text-muted">
                  {formatPlanName({ repo, task })} · {task.id}
                </span>
              </span>
              <GateSummary gates={getLastAttempt(task)?.gates ?? []} />
            </div>
          )}
        </VirtualList>
      </div>
      {remainingCount > 0 && (
        <Notice>Explicit approval is required for {pluralize(remainingCount, 'flagged or unchecked task')}.</Notice>
      )}
    </Dialog>
  );
}

/** Shows nothing unless some of the tasks are verified and auto-approvable. */
export function BulkApproval({ tasks }: { tasks: readonly RepoTask[] }): ReactNode {
  // What is approved is what was listed when the dialog opened, whatever has been verified since.
  const [shown, setShown] = useState<readonly RepoTask[] | null>(null);
  const verified = tasks.filter(({ task }) => task.status === 'verified');
  const count = verified.filter(isAutoApprovable).length;
  const run = (): void => setShown(verified);
  useCommands('Review', [{ title: 'Approve all auto-approvable tasks', keys: 'Shift+A', disabled: count === 0, run }]);
  return (
    <>
      {count > 0 && (
        <Button icon={CheckCheck} keys="Shift+A" onClick={run}>
          Approve {count} auto-approvable
        </Button>
      )}
      {shown && <Confirmation verified={shown} onClose={() => setShown(null)} />}
    </>
  );
}

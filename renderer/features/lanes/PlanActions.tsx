import {
  ArchiveRestore,
  Ban,
  ChartGantt,
  CheckCheck,
  CopyPlus,
  Ellipsis,
  FileText,
  Pause,
  Play,
  Plus,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { listCancelledWithPlan } from '#shared/domain/cancellation.ts';
import { isPlanStopped, type PlanStatus } from '#shared/domain/plan-status.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { Task } from '#shared/domain/task.ts';
import { api } from '#renderer/lib/api/client.ts';
import { runAction, useAction } from '#renderer/lib/api/use-action.ts';
import { showOverlay } from '#renderer/lib/overlay.ts';
import { navigate } from '#renderer/lib/route.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { BulkApproval } from '#renderer/entities/decision/BulkApproval.tsx';
import { cancelPlan, restorePlan } from '#renderer/entities/decision/cancellation.ts';
import { openDraft } from '#renderer/entities/plan/open-draft.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Menu, MenuItem, MenuSeparator } from '#renderer/ui/Menu.tsx';
import { ReportDialog } from './ReportDialog.tsx';

interface ActionsProps {
  repo: string;
  plan: Plan;
  tasks: readonly Task[];
  state: PlanStatus;
}

export function PlanActions({ repo, plan, tasks, state }: ActionsProps): ReactNode {
  const [dialog, setDialog] = useState<'report' | 'cancel' | null>(null);
  const onPlan = { repo, planId: plan.id };
  const finished = state === 'finished';
  const stopped = isPlanStopped(state);
  const toggle = useAction(() =>
    stopped ? api.plans.resume({ ...onPlan, policy: plan.policy }) : api.plans.pause(onPlan),
  );
  const cancel = useAction(() => cancelPlan(repo, plan.id).then(() => setDialog(null)));

  const automatic = plan.policy.approve;
  const setApproval = (): Promise<boolean> =>
    runAction(() => api.plans.resume({ ...onPlan, policy: { ...plan.policy, approve: !automatic, persistent: true } }));

  function copyToDraft(): Promise<boolean> {
    return runAction(async () => openDraft(repo, await api.drafts.fromPlan(onPlan)));
  }

  useCommands('Plan', [
    { title: stopped ? 'Resume the plan' : 'Pause the plan', keys: 'p', disabled: finished, run: toggle.run },
    { title: 'Read the plan’s report', keys: 'r', run: () => setDialog('report') },
    { title: 'Cancel the plan', disabled: finished, run: () => setDialog('cancel') },
  ]);

  return (
    <>
      <BulkApproval tasks={tasks.map((task) => ({ repo, task }))} />
      {!finished && (
        <Button
          variant={stopped ? 'primary' : 'secondary'}
          icon={stopped ? Play : Pause}
          pending={toggle.pending}
          onClick={toggle.run}
        >
          {stopped ? 'Resume' : 'Pause'}
        </Button>
      )}
      <Button variant={finished ? 'primary' : 'secondary'} icon={FileText} onClick={() => setDialog('report')}>
        Report
      </Button>
      <Menu trigger={<Button size="icon" icon={Ellipsis} aria-label="More about this plan" />}>
        <MenuItem icon={ChartGantt} onSelect={() => navigate({ screen: 'trace', ...onPlan })}>
          Show its trace
        </MenuItem>
        <MenuItem icon={CopyPlus} onSelect={copyToDraft}>
          Copy it to a new draft
        </MenuItem>
        <MenuItem icon={Plus} keys="Shift+C" onSelect={() => showOverlay('add-task')}>
          Add a single task…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={CheckCheck} disabled={finished || stopped} onSelect={setApproval}>
          {automatic ? 'Stop approving automatically' : 'Approve automatically'}
        </MenuItem>
        {listCancelledWithPlan(tasks).length > 0 && (
          <MenuItem icon={ArchiveRestore} onSelect={() => restorePlan(repo, plan.id)}>
            Restore the plan
          </MenuItem>
        )}
        <MenuItem icon={Ban} danger disabled={finished} onSelect={() => setDialog('cancel')}>
          Cancel the plan…
        </MenuItem>
      </Menu>
      {dialog === 'report' && <ReportDialog {...onPlan} onClose={() => setDialog(null)} />}
      {dialog === 'cancel' && (
        <Dialog
          title="Cancel this plan?"
          description="Its agents are stopped, and every task that has not ended is cancelled. Merged changes and all attempts are retained, and you can restore the plan later."
          onClose={() => setDialog(null)}
          submit={{ label: 'Cancel the plan', danger: true, ...cancel }}
        />
      )}
    </>
  );
}

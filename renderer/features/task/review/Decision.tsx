import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ChangeView } from '#shared/api/changes.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { getManualApprovalReason } from '#shared/domain/task.ts';
import { pluralize, formatSentence } from '#shared/util/text.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { ActionDialog } from '#renderer/ui/ActionDialog.tsx';
import { RejectDialog } from '#renderer/entities/decision/task-dialogs.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import { getReviewId, useNotes } from './diff/review-store.ts';
import { ReviseDialog } from './ReviseDialog.tsx';

interface DecisionProps extends TaskProps {
  plan: Plan;
  /** The diff on screen. It alone can be approved, so nothing can until it has come. */
  view: ChangeView | undefined;
  onRevised: () => void;
}

export function Decision({ repo, task, plan, view, onRevised }: DecisionProps): ReactNode {
  const [dialog, setDialog] = useState<'approve' | 'revise' | 'reject' | null>(null);
  const unsent = useNotes(getReviewId(repo, task.key), 'comments').filter(({ text }) => text.trim()).length;
  const approvalReason = getManualApprovalReason(task);
  const warnings = [
    ...(approvalReason ? [`It requires explicit approval: ${formatSentence(approvalReason)}`] : []),
    ...(plan.review?.blockers ?? []).map((blocker) => `The plan’s reviewer objects: ${blocker}`),
    ...(unsent ? [`You have ${pluralize(unsent, 'comment')} that approving does not send.`] : []),
  ];
  const approveShown = (): Promise<unknown> =>
    api.tasks.approve({ repo, tasks: [{ key: task.key, hash: view?.hash ?? '' }] });
  const approval = useAction(approveShown);
  const approve = (): unknown => (warnings.length > 0 ? setDialog('approve') : approval.run());
  // A task that is blocked or in the queue can still be sent back, but has its other choices elsewhere.
  const isVerified = task.status === 'verified';
  const reviseKeys = task.status === 'blocked' ? undefined : 'r';
  useCommands('Review', [
    { title: 'Approve', keys: 'a', disabled: !view || !isVerified, run: approve },
    { title: 'Request changes', keys: reviseKeys, disabled: !view, run: () => setDialog('revise') },
    { title: 'Reject', keys: 'x', disabled: !isVerified, run: () => setDialog('reject') },
  ]);

  const dialogProps = { repo, task, onClose: () => setDialog(null) };
  return (
    <>
      {isVerified && (
        <Button variant="danger" keys="x" onClick={() => setDialog('reject')}>
          Reject
        </Button>
      )}
      <Button keys={reviseKeys} disabled={!view} onClick={() => setDialog('revise')}>
        Request changes{unsent > 0 && ` (${unsent})`}
      </Button>
      {isVerified && (
        <Button variant="primary" icon={Check} keys="a" disabled={!view} pending={approval.pending} onClick={approve}>
          Approve
        </Button>
      )}
      {dialog === 'reject' && <RejectDialog {...dialogProps} />}
      {dialog === 'revise' && view && <ReviseDialog {...dialogProps} view={view} onSent={onRevised} />}
      {dialog === 'approve' && (
        <ActionDialog
          title={`Approve ${task.id} anyway?`}
          description={`It is merged into ${plan.target} once it passes in the merge queue.`}
          label="Approve"
          run={approveShown}
          onClose={dialogProps.onClose}
        >
          {warnings.map((warning, index) => (
            <Notice key={index} tone="warning">
              {warning}
            </Notice>
          ))}
        </ActionDialog>
      )}
    </>
  );
}

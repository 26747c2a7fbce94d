import type { ReactNode } from 'react';
import { listInterruptedPlans, type Projection } from '#shared/domain/projection.ts';
import { formatList, pluralize } from '#shared/util/text.ts';
import { removeRepository } from '#renderer/features/first-run/repositories.ts';
import { useRepo, useRepoName } from '#renderer/lib/store/hooks.ts';
import { ActionDialog } from '#renderer/ui/ActionDialog.tsx';
import { Notice } from '#renderer/ui/states.tsx';

/** Returns a warning for each kind of unfinished work that removing the repository would hide. */
export function listRemovalWarnings(projection: Projection): string[] {
  const { live, waiting, drafts } = projection;
  const askingIds = waiting.filter(({ request, status }) => request && status === 'in_progress').map(({ id }) => id);
  const questionCount = drafts.filter(({ state }) => state === 'question').length;
  const itemCount = waiting.length + questionCount + listInterruptedPlans(projection).length;
  return [
    live.busyPlanIds.length > 0 &&
      `${pluralize(live.busyPlanIds.length, 'plan is', 'plans are')} running: ${formatList(live.busyPlanIds)}. The work continues in the background.`,
    askingIds.length > 0 &&
      `An agent waits for your answer in ${formatList(askingIds)}. That agent is stopped. Its work and its request are saved until you answer.`,
    itemCount > 0 &&
      `${pluralize(itemCount, 'item leaves', 'items leave')} the inbox until you open the repository again.`,
  ].filter((warning) => warning !== false);
}

export function RemoveRepoDialog({ repo, onClose }: { repo: string; onClose: () => void }): ReactNode {
  const warnings = useRepo(repo, listRemovalWarnings);
  return (
    <ActionDialog
      title={`Remove ${useRepoName(repo)} from the list?`}
      description="It has unfinished work. Nothing is deleted."
      label="Remove"
      danger
      run={() => removeRepository(repo)}
      onClose={onClose}
    >
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </ActionDialog>
  );
}

import type { ReactNode } from 'react';
import type { Draft } from '#shared/domain/planning.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Page } from '#renderer/ui/Page.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { Notice, Spinner } from '#renderer/ui/states.tsx';
import { DiscardDraft } from './DiscardDraft.tsx';
import { IntentNotice } from './IntentNotice.tsx';
import { PlannerQuestion } from '#renderer/entities/plan/PlannerQuestion.tsx';
import { openDraft } from '#renderer/entities/plan/open-draft.ts';
import { createEmptyPlan } from './plan-edits.ts';

interface PlanningProps {
  repo: string;
  draft: Draft;
}

function Failure({ repo, draft: { id, goal, note } }: PlanningProps): ReactNode {
  const retry = useAction(async () => {
    openDraft(repo, await api.drafts.fromGoal({ repo, goal }));
    await api.drafts.discard({ repo, id });
  });
  const writeManually = useAction(() => api.drafts.save({ repo, id, plan: createEmptyPlan(id, goal) }));
  return (
    <>
      <Notice tone="danger" title="No plan was drafted.">
        {note}
      </Notice>
      <div className="flex gap-2">
        <Button variant="primary" pending={retry.pending} onClick={retry.run}>
          Try again
        </Button>
        <Button pending={writeManually.pending} onClick={writeManually.run}>
          Write it manually
        </Button>
        <LinkButton variant="ghost" to={{ screen: 'settings', repo, section: 'agents' }}>
          Check the agents
        </LinkButton>
      </div>
    </>
  );
}

/** A draft that has no plan to edit yet. */
export function Planning({ repo, draft }: PlanningProps): ReactNode {
  return (
    <>
      <PageHeader title={getFirstLine(draft.goal)} start={<Badge>Draft</Badge>}>
        <DiscardDraft repo={repo} draft={draft} />
      </PageHeader>
      <Page>
        <div className="mt-[6vh] flex flex-col gap-4">
          <div>
            <h2 className="mb-1 text-xs font-medium text-muted">Goal</h2>
            <p className="text-base wrap-anywhere whitespace-pre-line">{draft.goal}</p>
          </div>
          <IntentNotice draft={draft} />
          {draft.state === 'question' && <PlannerQuestion repo={repo} draft={draft} autoFocus />}
          {draft.state === 'failed' && <Failure repo={repo} draft={draft} />}
          {draft.state === 'planning' && (
            <div role="status" className="card flex gap-3 p-4">
              <Spinner className="mt-[3px] text-accent" />
              <div>
                <p className="font-medium">{draft.note ?? 'The planner is starting.'}</p>
                <p className="text-muted">You can leave this screen. The draft stays in the sidebar.</p>
              </div>
            </div>
          )}
        </div>
      </Page>
    </>
  );
}

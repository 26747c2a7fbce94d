import { ArrowRight, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Plan } from '#shared/domain/plan.ts';
import { findCandidate, getLastAttempt, getManualApprovalReason, type Task } from '#shared/domain/task.ts';
import { pluralize } from '#shared/util/text.ts';
import { PlannerQuestion } from '#renderer/entities/plan/PlannerQuestion.tsx';
import { useRepoName } from '#renderer/lib/store/hooks.ts';
import { RequiredAction } from '#renderer/entities/decision/RequiredAction.tsx';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { DecisionGuard } from '#renderer/lib/commands/input-guard.tsx';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Badge, GateBadge } from '#renderer/ui/badges.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import { getSourceName, INBOX_APPEARANCE, type InboxItem } from './items.ts';

const MAX_PATH_COUNT = 12;

function ReviewSummary({ task }: { task: Task }): ReactNode {
  const { result, gates = [] } = getLastAttempt(task) ?? {};
  const paths = findCandidate(task)?.paths ?? [];
  const approvalReason = getManualApprovalReason(task);
  return (
    <>
      {approvalReason && (
        <Notice tone="warning" title="This task requires your explicit approval:">
          {approvalReason}
        </Notice>
      )}
      <dl className="flex flex-col [&_dt]:mb-1.5 [&_dt]:text-xs [&_dt]:font-medium [&_dt]:text-muted [&_dd]:mb-5">
        <dt>Agent result</dt>
        <dd className="line-clamp-6 wrap-anywhere whitespace-pre-line">{result?.summary || 'Nothing.'}</dd>
        <dt>Gate results</dt>
        <dd className="flex flex-wrap gap-1.5">
          {gates.map(({ name, status, summary }) => (
            <GateBadge key={name} name={name} status={status} title={summary} />
          ))}
        </dd>
        <dt>{pluralize(paths.length, 'changed file')}</dt>
        <dd className="font-mono text-xs wrap-anywhere whitespace-pre-line">
          {paths.slice(0, MAX_PATH_COUNT).join('\n')}
          {paths.length > MAX_PATH_COUNT && '\n…'}
        </dd>
      </dl>
    </>
  );
}

function InterruptedPlan({ repo, plan }: { repo: string; plan: Plan }): ReactNode {
  const resume = useAction(() => api.plans.resume({ repo, planId: plan.id, policy: plan.policy }));
  const resumeButton = (
    <Button size="sm" variant="primary" icon={Play} pending={resume.pending} onClick={resume.run}>
      Resume
    </Button>
  );
  return (
    <Notice tone="warning" title="Jefe stopped while this plan ran." actions={resumeButton}>
      Its work is saved, and no agent starts until you resume it.
    </Notice>
  );
}

function Decision({ item: { id, repo, source } }: { item: InboxItem }): ReactNode {
  if ('key' in source)
    return source.status === 'verified' ? (
      <ReviewSummary task={source} />
    ) : (
      <RequiredAction repo={repo} task={source} />
    );
  return (
    <DecisionGuard subject={id}>
      {'spec' in source ? (
        <InterruptedPlan repo={repo} plan={source} />
      ) : (
        <PlannerQuestion repo={repo} draft={source} />
      )}
    </DecisionGuard>
  );
}

export function ItemDetail({ item }: { item: InboxItem }): ReactNode {
  const { repo, kind, title, route, source } = item;
  const { word, ...appearance } = INBOX_APPEARANCE[kind];
  const location = 'key' in source ? [source.planId, source.id, source.role] : [getSourceName(item)];
  const isReview = kind === 'review' || kind === 'explicit_approval';
  return (
    <section aria-label="Selected item" className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-4 p-6">
        <div className="flex items-center justify-between">
          <Badge {...appearance}>{word}</Badge>
          <LinkButton to={route} variant={isReview ? 'primary' : 'secondary'} icon={ArrowRight} keys="Enter">
            {isReview ? 'Review the change' : 'Open'}
          </LinkButton>
        </div>
        <div>
          <h2 className="line-clamp-4 text-base font-semibold wrap-anywhere">{title}</h2>
          <p className="mt-1 text-xs wrap-anywhere text-muted">{[useRepoName(repo), ...location].join(' · ')}</p>
        </div>
        <Decision item={item} />
      </div>
    </section>
  );
}

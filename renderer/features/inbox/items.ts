import { CopyX, Eye, Flag, Hand, KeyRound, MessageCircleQuestion, OctagonAlert, Unplug } from 'lucide-react';
import type { Plan } from '#shared/domain/plan.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { listInterruptedPlans } from '#shared/domain/projection.ts';
import { getManualApprovalReason, type Task } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import type { Route } from '#renderer/lib/route.ts';
import { getProjection, type Store } from '#renderer/lib/store/store.ts';
import type { Appearance } from '#renderer/ui/badges.tsx';

/** The most urgent first: an agent that waits for an answer occupies a slot. */
export const INBOX_APPEARANCE = {
  permission: { word: 'Permission', icon: KeyRound, tone: 'accent' },
  question: { word: 'Question', icon: MessageCircleQuestion, tone: 'accent' },
  interrupted: { word: 'Interrupted', icon: Unplug, tone: 'warning' },
  blocked: { word: 'Blocked', icon: OctagonAlert, tone: 'danger' },
  duplicate: { word: 'Likely duplicate', icon: CopyX, tone: 'warning' },
  review: { word: 'Review', icon: Eye, tone: 'warning' },
  explicit_approval: { word: 'Explicit approval', icon: Flag, tone: 'warning' },
  by_hand: { word: 'Manual takeover', icon: Hand, tone: 'neutral' },
} satisfies Record<string, Appearance>;

export type InboxItemKind = keyof typeof INBOX_APPEARANCE;

export interface InboxItem {
  /** Unique across repositories. */
  id: string;
  repo: string;
  kind: InboxItemKind;
  title: string;
  since: number;
  route: Route;
  source: Task | Draft | Plan;
}

function getItemKind(task: Task): InboxItemKind {
  const { request, status, blocker } = task;
  if (request) return request.kind;
  if (status === 'verified') return getManualApprovalReason(task) ? 'explicit_approval' : 'review';
  return blocker === 'duplicate' || blocker === 'by_hand' ? blocker : 'blocked';
}

function createTaskItem(repo: string, task: Task): InboxItem {
  return {
    id: `${repo}\n${task.key}`,
    repo,
    kind: getItemKind(task),
    title: getFirstLine(task.spec.scope),
    since: task.since,
    route: { screen: 'task', repo, taskKey: task.key },
    source: task,
  };
}

function createDraftItem(repo: string, draft: Draft): InboxItem {
  return {
    id: `${repo}\n${draft.id}`,
    repo,
    kind: 'question',
    title: getFirstLine(draft.goal),
    since: draft.updatedAt,
    route: { screen: 'plan', repo, draftId: draft.id },
    source: draft,
  };
}

function createPlanItem(repo: string, plan: Plan, tasks: readonly Task[]): InboxItem {
  return {
    id: `${repo}\nplan\n${plan.id}`,
    repo,
    kind: 'interrupted',
    title: getFirstLine(plan.goal),
    since: tasks.reduce((latest, { since }) => Math.max(latest, since), plan.launchedAt),
    route: { screen: 'lanes', repo, planId: plan.id },
    source: plan,
  };
}

/** Returns the id of the task or plan that `item` is about, or "planner" for a draft. */
export function getSourceName({ source }: InboxItem): string {
  return 'spec' in source ? source.id : 'planner';
}

const URGENCY = Object.keys(INBOX_APPEARANCE);
const itemCache = new WeakMap<Store, InboxItem[]>();

/** Everything that waits for the user, in every repository. The same store gives the same list. */
export function listInboxItems(store: Store): InboxItem[] {
  const cached = itemCache.get(store);
  if (cached) return cached;
  const items = (store.repositories ?? []).flatMap(({ repo }) => {
    const projection = getProjection(repo, store);
    const { waiting, drafts, planTasks } = projection;
    const asking = drafts.filter(({ state }) => state === 'question');
    return [
      ...asking.map((draft) => createDraftItem(repo, draft)),
      ...listInterruptedPlans(projection).map((plan) => createPlanItem(repo, plan, planTasks.get(plan.id) ?? [])),
      ...waiting.map((task) => createTaskItem(repo, task)),
    ];
  });
  items.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
  itemCache.set(store, items);
  return items;
}

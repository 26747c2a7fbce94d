import type { OrchestrationPlan, PlanTask } from '#shared/contracts/plan.ts';
import type { DuplicateMatch, Role } from '#shared/domain/planning.ts';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import type { BacklogItem } from '#electron/integrations/task-lists/backlog-item.ts';
import { runInTimeSlices, type InterruptibleWork } from '#electron/platform/async/time-slices.ts';
import { findRole } from '#electron/project/roles/roles.ts';
import { Corpus, createEntry, type ComparableTask } from './duplicates/corpus.ts';
import { findDuplicates } from './duplicates/find.ts';
import { getDefaultArtifacts, routeTask } from './router.ts';

/** Items that all follow one template are all similar, and their pairs would outgrow memory. */
const MAX_PAIR_COUNT = 2_000_000;
const MAX_SIMILAR_COUNT_OVER_LIMIT = 10;

export interface TriagedItem {
  id: string;
  role: string;
  duplicates: ({ id: string } & Pick<DuplicateMatch, 'level' | 'ratio'>)[];
  /** More items are similar than are listed. */
  truncated?: true;
}

export interface TriageOptions {
  /** Skips the slower search for similar items. */
  likelyOnly?: boolean;
  /** Once this many pairs are listed, each further item lists only the ten that are most similar. */
  maxPairCount?: number;
}

function* triageItems(
  items: readonly BacklogItem[],
  roles: readonly Role[],
  options: TriageOptions,
): InterruptibleWork<TriagedItem[]> {
  const { likelyOnly = false, maxPairCount = MAX_PAIR_COUNT } = options;
  const corpus = new Corpus<ComparableTask & BacklogItem>();
  const triaged: TriagedItem[] = [];
  let pairs = 0;
  for (const [order, item] of items.entries()) {
    const entry = createEntry<ComparableTask & BacklogItem>({ ...item, order });
    const maxSimilarCount = pairs < maxPairCount ? Infinity : MAX_SIMILAR_COUNT_OVER_LIMIT;
    // One more than is listed shows whether any is left out.
    const found = yield* findDuplicates(entry, { corpora: [corpus] }, likelyOnly ? 0 : maxSimilarCount + 1);
    const truncated = found.filter(({ level }) => level === 'similar').length > maxSimilarCount;
    if (truncated) found.pop();
    corpus.add(entry);
    pairs += found.length;
    triaged.push({
      id: item.id,
      role: routeTask({ scope: item.description, expectedArtifacts: item.files && ['diff'] }, roles).role,
      duplicates: found.map(({ item: { id }, level, ratio }) => ({ id, level, ratio })),
      ...(truncated && { truncated }),
    });
    yield;
  }
  return triaged;
}

/** Routes each item and compares it with those before it. */
export function triageBacklog(
  items: readonly BacklogItem[],
  roles: readonly Role[],
  options: TriageOptions = {},
): Promise<TriagedItem[]> {
  return runInTimeSlices(triageItems(items, roles, options));
}

export function assertPlanSize(tasks: number): void {
  if (tasks <= LIMITS.tasksInPlan) return;
  throw new UserError(
    `A plan can have at most ${LIMITS.tasksInPlan} tasks, and this one would have ${tasks}. Split the backlog.`,
  );
}

export const isLikelyDuplicate = ({ duplicates }: TriagedItem): boolean =>
  duplicates.some(({ level }) => level === 'likely');

/** A plan of the items that are not likely duplicates. They are independent, so one failure halts no other. */
export function convertBacklogToPlan(
  items: readonly BacklogItem[],
  triaged: readonly TriagedItem[],
  planId: string,
  roles: readonly Role[],
): OrchestrationPlan {
  const tasks = items.flatMap(({ id, description, details, files }, index): PlanTask[] => {
    const triagedItem = triaged[index];
    if (!triagedItem || isLikelyDuplicate(triagedItem)) return [];
    const scope = [description, details].filter(Boolean).join('\n\n');
    const expectedArtifacts = getDefaultArtifacts(findRole(roles, triagedItem.role));
    return [{ id, role: triagedItem.role, scope, expectedArtifacts, ...(files && { files }) }];
  });
  assertPlanSize(tasks.length);
  return { schemaVersion: '1.0.0', planId, goal: 'Work through the backlog.', onFailure: 'continue', tasks };
}

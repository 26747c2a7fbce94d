import { isRecord } from '#shared/contracts/shape.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { UserError } from '#shared/util/errors.ts';
import { parseBacklog } from '#electron/integrations/task-lists/backlog.ts';
import { parseJson } from '#electron/platform/text/json.ts';
import { readContent } from '#electron/platform/text/text-files.ts';
import { loadRoles } from '#electron/project/roles/roles.ts';
import { createDraft } from '#electron/registry/draft-store.ts';
import type { Drafts } from './drafts.ts';
import { appendPlanningEvent } from './planning-events.ts';
import { reservePlanId } from './plan-id.ts';
import { assertPlanSize, convertBacklogToPlan, triageBacklog, type TriagedItem } from './triage.ts';

const MAX_LISTED_DUPLICATES = 50;

/** Returns the name of a dropped file, whose extension indicates its format, or else `defaultName`. */
function getSourceName(content: string | Blob, defaultName: string): string {
  return content instanceof File && /\.\w+$/.test(content.name) ? content.name : defaultName;
}

export async function createDraftFromPlan(drafts: Drafts, content: string | Blob): Promise<Draft> {
  const name = getSourceName(content, 'The plan');
  const plan = parseJson(await readContent(content, name), name);
  if (!isRecord(plan)) throw new UserError(`${name} is not an object with "tasks". Add a plain list as a backlog.`);
  return drafts.add(plan, 'user');
}

function describeDuplicates(triaged: readonly TriagedItem[]): string | null {
  const descriptions = triaged.flatMap(({ id, duplicates: [first] }) =>
    first ? `${id} (duplicates ${first.id})` : [],
  );
  if (descriptions.length === 0) return null;
  const more =
    descriptions.length > MAX_LISTED_DUPLICATES ? `, and ${descriptions.length - MAX_LISTED_DUPLICATES} more` : '';
  return `Likely duplicates to keep or drop: ${descriptions.slice(0, MAX_LISTED_DUPLICATES).join(', ')}${more}.`;
}

/** Every item becomes a task: the editor shows each likely duplicate beside the task that it duplicates, and the user decides. */
export async function createDraftFromBacklog(drafts: Drafts, content: string | Blob): Promise<Draft> {
  const name = getSourceName(content, 'The backlog');
  const items = parseBacklog(await readContent(content, name), name);
  assertPlanSize(items.length);
  const roles = await loadRoles(drafts.context.repository.root);
  const triaged = await triageBacklog(items, roles, { likelyOnly: true });
  const id = await reservePlanId(drafts.context, 'backlog');
  const plan = convertBacklogToPlan(
    items,
    triaged.map((item) => ({ ...item, duplicates: [] })),
    id,
    roles,
  );
  const note = describeDuplicates(triaged);
  await appendPlanningEvent(
    drafts.context,
    id,
    `The plan was drafted from a backlog of ${items.length}. ${note ?? ''}`.trim(),
  );
  return (await drafts.context.draftStore.load()).add(
    createDraft({ id, goal: plan.goal, source: 'backlog', plan, note }),
  );
}

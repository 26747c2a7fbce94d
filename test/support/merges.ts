import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JournalEvent, MergeOperation } from '#shared/domain/events.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { getPlanId } from '#shared/domain/task.ts';

/** One update of a target, with its plan as it was at that time. */
export interface Merge {
  from: string;
  to: string;
  plan: Plan;
}

/** The events after the header. A line that is not JSON is a torn write, which never took effect. */
function readEvents(gitDirectory: string): JournalEvent[] {
  const path = join(gitDirectory, 'jefe', 'journal.jsonl');
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(1) : [];
  return lines.flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });
}

/** The plans in the journal of `gitDirectory`, and the merges that completed. */
export function readMergeHistory(gitDirectory: string) {
  const plans = new Map<string, Plan>();
  const merges: Merge[] = [];
  let operation: MergeOperation | undefined;
  for (const event of readEvents(gitDirectory)) {
    if (event.type === 'plan.launched') {
      plans.set(event.plan.id, event.plan);
    } else if (event.type === 'plan.changed') {
      plans.set(event.planId, { ...plans.get(event.planId)!, ...event.change });
    } else if (event.type === 'merge.started') {
      operation = event.merge;
    } else if (event.type === 'task.moved' && event.to === 'merged') {
      const isByJefe = operation?.commits.some(({ commit }) => commit === event.change?.mergedCommit);
      if (isByJefe) merges.push({ ...operation!, plan: plans.get(getPlanId(event.key))! });
    }
  }
  return { plans: [...plans.values()], merges };
}

import type { ChangeView } from '#shared/api/changes.ts';
import type { Task } from '#shared/domain/task.ts';
import { UserError } from '#shared/util/errors.ts';
import { replayChange } from '#electron/platform/git/replay.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { ensureCandidateObjects } from '#electron/workspaces/attempt-refs.ts';

export interface ChangeChoice {
  attempt?: number;
  sinceSeen?: boolean;
}

export type ChosenChange = Omit<ChangeView, 'files' | 'firstPage'>;

/** The two ends of the diff that the user asked for. With `sinceSeen`, `base` is a tree. */
export async function getSelectedChange(
  repository: Repository,
  task: Task,
  choice: ChangeChoice,
): Promise<ChosenChange> {
  const number = choice.attempt ?? task.attempts.length;
  const attempt = task.attempts.find((candidate) => candidate.number === number);
  if (task.attempts.length === 0)
    throw new UserError(`Task "${task.id}" has no change yet: it has not started.`, { code: 'task_not_started' });
  if (!attempt)
    throw new UserError(
      `Task "${task.id}" has no attempt ${number}. Choose an attempt from 1 to ${task.attempts.length}.`,
      { code: 'attempt_not_found' },
    );
  const { candidate } = attempt;
  if (!candidate)
    throw new UserError(`Attempt ${number} of task "${task.id}" produced no change. See its transcript.`, {
      code: 'no_candidate',
    });
  const { base, head, hash } = candidate;
  await ensureCandidateObjects(repository, candidate);
  if (!choice.sinceSeen) return { base, head, hash, conflicts: [] };

  const { seen } = task;
  if (!seen)
    throw new UserError(`Task "${task.id}" has not been viewed before. Request its full diff.`, { code: 'not_viewed' });
  await ensureCandidateObjects(repository, seen);
  // Replay onto the same base, so that later commits on the target do not appear in the diff.
  const { tree, conflicts } = await replayChange(repository.root, seen, base);
  return { base: tree, head, hash, conflicts };
}

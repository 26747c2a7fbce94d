import { formatAttemptAuthor } from '#shared/domain/task.ts';
import type { Consultation, Plan } from '#shared/domain/plan.ts';
import type { Attempt, Task } from '#shared/domain/task.ts';

/** Whatever left a record for a task: one of its attempts, or a consultation about it. */
export type Run = Pick<Attempt, 'record' | 'agent' | 'startedAt' | 'endedAt' | 'usage'> & {
  label: string;
  attempt?: Attempt;
};

const PURPOSES: Record<Consultation['purpose'], string> = {
  plan: 'Plan',
  critique: 'Critique',
  advice: 'Advice',
  acceptance: 'Acceptance check',
  review: 'Review',
};

/** The oldest first. */
export function listRuns(plan: Plan, task: Task): Run[] {
  const attempts = task.attempts.map((attempt) => ({
    ...attempt,
    attempt,
    agent: formatAttemptAuthor(attempt),
    label: `Attempt ${attempt.number}`,
  }));
  const consultations = plan.consultations
    .filter(({ key }) => key === task.key)
    .map((consultation) => ({ ...consultation, label: `${PURPOSES[consultation.purpose]} by ${consultation.role}` }));
  return [...attempts, ...consultations].sort((a, b) => a.startedAt - b.startedAt);
}

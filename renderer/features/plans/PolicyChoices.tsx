import type { ReactNode } from 'react';
import type { Plan } from '#shared/domain/plan.ts';
import { Checkbox } from '#renderer/ui/inputs.tsx';

export type Policy = Plan['policy'];

export const DEFAULT_POLICY: Policy = { approve: false, keepGoing: false, persistent: true };

type Choice = 'approve' | 'keepGoing';

const LABELS: Record<Choice, [label: string, detail: string]> = {
  approve: [
    'Approve automatically',
    'The plan is merged without your review if every task is verified and none needs your decision.',
  ],
  keepGoing: [
    'Keep going after a failure',
    'Tasks that do not depend on a blocked one continue, and can be approved without it.',
  ],
};

interface PolicyProps {
  offered: readonly Choice[];
  policy: Policy;
  onChange: (policy: Policy) => void;
}

export function PolicyChoices({ offered, policy, onChange }: PolicyProps): ReactNode {
  return offered.map((name) => (
    <Checkbox
      key={name}
      checked={policy[name]}
      onChange={(event) => onChange({ ...policy, [name]: event.target.checked })}
      label={
        <>
          {LABELS[name][0]} <span className="block text-xs text-muted">{LABELS[name][1]}</span>
        </>
      }
    />
  ));
}

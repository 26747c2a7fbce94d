import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DuplicateMatch } from '#shared/domain/planning.ts';
import { Button } from '#renderer/ui/Button.tsx';

export type DuplicateChoice = 'keep' | 'drop' | 'wait';

const CHOICES: { choice: DuplicateChoice; label: string }[] = [
  { choice: 'keep', label: 'Keep both' },
  { choice: 'wait', label: 'Make this one wait' },
  { choice: 'drop', label: 'Drop this one' },
];

function Side({ heading, text }: { heading: string; text: string }): ReactNode {
  return (
    <figure className="min-w-0 px-3 py-2">
      <figcaption title={heading} className="truncate text-xs font-medium text-muted">
        {heading}
      </figcaption>
      <p tabIndex={0} className="max-h-40 overflow-y-auto wrap-anywhere whitespace-pre-line">
        {text}
      </p>
    </figure>
  );
}

interface PairsProps {
  /** The plan of the task whose `scope` this is. */
  planId: string;
  scope: string;
  matches: readonly DuplicateMatch[];
}

export function DuplicatePairs({ planId, scope, matches }: PairsProps): ReactNode {
  return matches.map((match, index) => (
    <div key={index} className="card grid grid-cols-2 divide-x">
      <Side heading="This task" text={scope} />
      <Side
        heading={match.planId === planId ? match.taskId : `${match.taskId}, in ${match.planId}`}
        text={match.description}
      />
    </div>
  ));
}

interface ChoicesProps extends PairsProps {
  chosen?: DuplicateChoice;
  onChoose: (choice: DuplicateChoice) => void;
  /** Further buttons. */
  children?: ReactNode;
}

/** A task beside each that it likely duplicates, and what can be done about it. */
export function DuplicateChoices({ chosen, onChoose, children, ...pairs }: ChoicesProps): ReactNode {
  return (
    <div role="group" aria-label="Likely duplicate" className="flex flex-col gap-2">
      <DuplicatePairs {...pairs} />
      <div className="flex flex-wrap gap-1.5">
        {CHOICES.map(({ choice, label }) => (
          <Button
            key={choice}
            variant={choice === 'drop' ? 'danger' : 'secondary'}
            icon={choice === chosen ? Check : undefined}
            aria-pressed={chosen && choice === chosen}
            onClick={() => onChoose(choice)}
          >
            {label}
          </Button>
        ))}
        {children}
      </div>
    </div>
  );
}

import type { ReactNode } from 'react';
import { isActionAvailable } from '#shared/domain/actions.ts';
import { getRequestId } from '#shared/domain/agent.ts';
import { DecisionGuard } from '#renderer/lib/commands/input-guard.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { BlockedChoices } from './BlockedChoices.tsx';
import { BlockedDuplicate } from './BlockedDuplicate.tsx';
import { ManualTakeover } from './ManualTakeover.tsx';
import { RequestAnswer } from './RequestAnswer.tsx';

function Controls(props: TaskProps): ReactNode {
  if (isActionAvailable(props.task, 'answer')) return <RequestAnswer {...props} />;
  if (isActionAvailable(props.task, 'resolveDuplicate')) return <BlockedDuplicate {...props} />;
  return props.task.blocker === 'by_hand' ? <ManualTakeover {...props} /> : <BlockedChoices {...props} />;
}

/** The decision that a blocked task, or one with an open request, waits for. */
export function RequiredAction(props: TaskProps): ReactNode {
  const { key, request, since } = props.task;
  return (
    <DecisionGuard subject={`${props.repo} ${key} ${request ? getRequestId(request) : since}`}>
      <Controls {...props} />
    </DecisionGuard>
  );
}

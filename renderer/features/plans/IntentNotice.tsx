import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Draft } from '#shared/domain/planning.ts';
import { Notice } from '#renderer/ui/states.tsx';

/** Why a goal became one task, or went to the planner. */
export function IntentNotice({ draft: { intent } }: { draft: Draft }): ReactNode {
  return intent && <Notice icon={Compass}>{intent.reason}</Notice>;
}

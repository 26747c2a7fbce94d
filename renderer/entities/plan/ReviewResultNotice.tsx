import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewResult } from '#shared/domain/planning.ts';
import { pluralize } from '#shared/util/text.ts';
import { Notice } from '#renderer/ui/states.tsx';

/** `subject` is what `reviewer` read: "the draft", "the combined result". */
export function ReviewResultNotice({ subject, result }: { subject: string; result: ReviewResult }): ReactNode {
  const { blockers, summary } = result;
  if (blockers.length === 0) {
    return (
      <Notice tone="success" icon={CircleCheck} title={`The reviewer found no blocker in ${subject}.`}>
        {summary}
      </Notice>
    );
  }
  return (
    <Notice tone="warning" title={`The reviewer found ${pluralize(blockers.length, 'blocker')} in ${subject}.`}>
      {summary}
      <ul className="list-disc pl-4">
        {blockers.map((blocker, index) => (
          <li key={index}>{blocker}</li>
        ))}
      </ul>
    </Notice>
  );
}

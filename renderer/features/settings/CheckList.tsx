import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DoctorCheck } from '#shared/api/settings.ts';
import { Badge, type Appearance } from '#renderer/ui/badges.tsx';
import { WithCode } from './WithCode.tsx';

function getAppearance({ ok, warning }: DoctorCheck): Appearance {
  if (!ok) return { word: 'Needs you', icon: CircleX, tone: 'danger' };
  if (warning) return { word: 'Warning', icon: TriangleAlert, tone: 'warning' };
  return { word: 'OK', icon: CircleCheck, tone: 'success' };
}

export function CheckList({ checks }: { checks: readonly DoctorCheck[] }): ReactNode {
  return (
    <ul className="card divide-y">
      {checks.map((check) => {
        const { word, ...appearance } = getAppearance(check);
        return (
          <li key={check.name} className="flex items-start gap-3 px-3 py-2.5">
            <span className="w-32 shrink-0 font-medium first-letter:uppercase">{check.name}</span>
            <span className="min-w-0 flex-1 wrap-anywhere whitespace-pre-line text-muted">
              <WithCode text={check.detail} />
            </span>
            <Badge {...appearance}>{word}</Badge>
          </li>
        );
      })}
    </ul>
  );
}

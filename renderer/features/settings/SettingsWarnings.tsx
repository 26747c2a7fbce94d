import type { ReactNode } from 'react';
import { formatViolation, type Violation } from '#shared/contracts/violations.ts';
import { Notice } from '#renderer/ui/states.tsx';

export function SettingsWarnings({ warnings }: { warnings: readonly Violation[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning" title="Check these settings.">
      {warnings.map((warning, index) => (
        <p key={index}>{formatViolation(warning)}</p>
      ))}
    </Notice>
  );
}

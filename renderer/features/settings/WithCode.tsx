import type { ReactNode } from 'react';

/** Advice names its commands in backticks. One click selects a whole command. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-hover px-1 text-xs select-all">
        {part}
      </code>
    ),
  );
}

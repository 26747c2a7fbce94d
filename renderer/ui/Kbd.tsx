import type { ReactNode } from 'react';

const ON_APPLE = /Mac|iP/.test(navigator.platform);
const SYMBOLS: Record<string, string> = {
  $mod: ON_APPLE ? '⌘' : 'Ctrl',
  Shift: '⇧',
  Enter: '↵',
  Escape: 'Esc',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
};

/** Shows keys written as for `useCommands`. */
export function Kbd({ keys }: { keys: string }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-0.5">
      {keys.split(/ |(?<=\w)\+/).map((key, index) => (
        <kbd
          key={index}
          className="min-w-4 rounded border border-current/25 px-1 text-center font-sans text-[11px] leading-4 font-normal"
        >
          {SYMBOLS[key] ?? (key.length === 1 ? key.toUpperCase() : key)}
        </kbd>
      ))}
    </span>
  );
}

import { createContext, useEffect, useState, type ReactNode, type SyntheticEvent } from 'react';
import { useOverlay } from '../overlay.ts';

/** How long a subject is displayed before it can be decided. */
const DECISION_DELAY_MS = 500;

const CONTROLS = 'button, a, [role=menuitem]';

/** False inside a `DecisionGuard` whose subject cannot be decided yet. `useCommands` then disables its commands. */
export const CanDecideContext = createContext(true);

const findControl = ({ target }: Event): Element | null =>
  target instanceof Element ? target.closest(CONTROLS) : null;

const isTyping = (event: KeyboardEvent): boolean =>
  event.target instanceof HTMLTextAreaElement && !event.metaKey && !event.ctrlKey;

/** Returns whether `event` is a character or Enter that no command and no text field took. */
const isStrayKey = (event: KeyboardEvent): boolean =>
  (event.key.length === 1 || event.key === 'Enter') && !event.defaultPrevented && !isTyping(event);

function discardEvent(event: Event | SyntheticEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

/** On every screen, keeps a double-click or a held Enter from activating a control that its first input revealed. */
export function discardRepeatedInput(): void {
  let firstControl: Element | null = null;
  const handleClick = (event: MouseEvent): void => {
    const control = findControl(event);
    if (event.detail === 1) firstControl = control;
    else if (event.detail > 1 && control && control !== firstControl) discardEvent(event);
  };
  const handleKey = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === 'Enter' && !isTyping(event)) discardEvent(event);
  };
  addEventListener('click', handleClick, { capture: true });
  addEventListener('keydown', handleKey, { capture: true });
}

/** Becomes true `DECISION_DELAY_MS` after the mount. A click or a stray key, meant for the previous subject, restarts that. */
function useHasBeenSeen(): boolean {
  const [hasBeenSeen, setHasBeenSeen] = useState(false);
  const isCovered = useOverlay() !== null;
  useEffect(() => {
    if (hasBeenSeen || isCovered) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => setHasBeenSeen(true), DECISION_DELAY_MS);
    };
    restartTimer();
    addEventListener('pointerdown', restartTimer, options);
    addEventListener('keydown', (event) => isStrayKey(event) && restartTimer(), options);
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, [hasBeenSeen, isCovered]);
  return hasBeenSeen;
}

function GuardedControls({ children }: { children: ReactNode }): ReactNode {
  const canDecide = useHasBeenSeen();
  const discardEarlyEvent = (event: SyntheticEvent): unknown => canDecide || discardEvent(event);
  return (
    <div
      aria-disabled={canDecide ? undefined : true}
      className="contents *:shrink-0 aria-disabled:[&_button]:opacity-60"
      onClickCapture={discardEarlyEvent}
      onSubmitCapture={discardEarlyEvent}
    >
      <CanDecideContext value={canDecide}>{children}</CanDecideContext>
    </div>
  );
}

/**
 * Wraps the buttons, forms and commands that decide `subject`, and disables them until the user has seen it. Another
 * `subject` remounts them, which also closes a menu or dialog that was opened for the previous one.
 */
export function DecisionGuard({ subject, children }: { subject: string; children: ReactNode }): ReactNode {
  return <GuardedControls key={subject}>{children}</GuardedControls>;
}

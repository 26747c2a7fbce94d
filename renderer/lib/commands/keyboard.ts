import { createKeybindingsHandler } from 'tinykeys';
import { getCurrentCommands, type Command } from './registry.ts';

const OWNS_KEYS = '[role=dialog], [role=alertdialog], [role=menu]';
const TAKES_TEXT = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]';
const TAKES_ENTER = 'a, button, summary, input';
const SCROLLS = '[tabindex="0"]:not(button)';

function isHandledByTarget(event: KeyboardEvent): boolean {
  const { target } = event;
  if (event.defaultPrevented || event.isComposing || !(target instanceof Element)) return true;
  if (target.closest(OWNS_KEYS)) return true;
  if (event.metaKey || event.ctrlKey) return false;
  if (['ArrowUp', 'ArrowDown'].includes(event.key) && target.matches(SCROLLS)) return true;
  return target.matches(TAKES_TEXT) || (['Enter', ' '].includes(event.key) && target.matches(TAKES_ENTER));
}

/** Moving may repeat while a key is held; a decision may not. */
const REPEATABLE = ['j', 'k', 'ArrowDown', 'ArrowUp', 'ArrowLeft', 'ArrowRight', '+', '=', '-'];

const SEQUENCE_MS = 1_000;

const listKeys = ({ keys, otherKeys }: Command): string[] => [keys ?? [], otherKeys ?? []].flat();

export function listenForKeys(): void {
  let bound: { signature: string; handle: (event: Event) => void } | null = null;
  let sequenceBeganAt = -Infinity;

  function runCommand(keys: string, event: KeyboardEvent): void {
    // A new handler discards the other sequences that began with the same key.
    bound = null;
    const command = getCurrentCommands().find((candidate) => listKeys(candidate).includes(keys) && !candidate.disabled);
    if (!command || (event.repeat && !REPEATABLE.includes(keys))) return;
    event.preventDefault();
    command.run();
  }

  addEventListener('keydown', (event) => {
    // The first match wins, so `g a` has to come before `a`.
    const all = getCurrentCommands()
      .flatMap(listKeys)
      .sort((a, b) => b.split(' ').length - a.split(' ').length);
    const signature = all.join('\n');
    // A screen's keys may change between `g` and the next key, and a fresh handler would take that key alone.
    const isMidSequence = bound && event.timeStamp - sequenceBeganAt < SEQUENCE_MS;
    sequenceBeganAt = all.some((keys) => keys.startsWith(`${event.key} `)) ? event.timeStamp : -Infinity;
    if (!bound || (bound.signature !== signature && !isMidSequence)) {
      // Whether a sign such as `?` needs Shift depends on the keyboard's layout.
      const bindings = all.map((keys) => [
        keys.replace(/^\W$/, '[Shift]+$&'),
        (pressed: KeyboardEvent) => runCommand(keys, pressed),
      ]);
      bound = {
        signature,
        handle: createKeybindingsHandler(Object.fromEntries(bindings), {
          ignore: isHandledByTarget,
          timeout: SEQUENCE_MS,
        }),
      };
    }
    bound.handle(event);
  });
}

import type { Command } from './registry.ts';

/** Takes the focus off a link or button, which would otherwise take Enter for itself. */
function focusMain(): void {
  document.querySelector('main')?.focus();
}

/** A command that moves a selection to an item; it does nothing when there is none that way. */
export function createMoveCommand<Item>(
  title: string,
  keys: string,
  to: Item | undefined,
  select: (item: Item) => void,
): Command {
  return {
    title,
    keys,
    run: () => {
      focusMain();
      if (to !== undefined) select(to);
    },
  };
}

/** `j` and `k`, and the arrows with them, for a screen that is a list of things called `noun`. */
export function createListCommands<Item>(
  noun: string,
  next: Item | undefined,
  previous: Item | undefined,
  select: (item: Item) => void,
): Command[] {
  return [
    { ...createMoveCommand(`Next ${noun}`, 'j', next, select), otherKeys: 'ArrowDown' },
    { ...createMoveCommand(`Previous ${noun}`, 'k', previous, select), otherKeys: 'ArrowUp' },
  ];
}

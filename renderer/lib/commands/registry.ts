import { use, useEffect, useId, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import { CanDecideContext } from './input-guard.tsx';

export interface Command {
  title: string;
  /** In tinykeys' notation: `a`, `Shift+A`, `g l`, `$mod+Enter`. Only keys with `$mod` work while typing. */
  keys?: string;
  /** Do the same, and are not shown. */
  otherKeys?: string;
  run: () => void;
  disabled?: boolean;
}

export interface RegisteredCommand extends Command {
  group: string;
}

export const GLOBAL_GROUP = 'General';

/** The commands of the components on screen, by component. */
const useRegistry = create<ReadonlyMap<string, RegisteredCommand[]>>(() => new Map());

function flattenCommands(registry: ReadonlyMap<string, RegisteredCommand[]>): RegisteredCommand[] {
  const commands = [...registry.values()].reverse().flat();
  return commands.sort((a, b) => Number(a.group === GLOBAL_GROUP) - Number(b.group === GLOBAL_GROUP));
}

/** The latest registered come first and the global ones last, so a screen's key wins over the frame's. */
export function getCurrentCommands(): RegisteredCommand[] {
  return flattenCommands(useRegistry.getState());
}

export function useCurrentCommands(): RegisteredCommand[] {
  return flattenCommands(useRegistry());
}

/** Offers commands in the palette, the help sheet and by key while the component is mounted. Needs no memoising. */
export function useCommands(group: string, offered: Command[]): void {
  const commands = use(CanDecideContext) ? offered : offered.map((command) => ({ ...command, disabled: true }));
  const id = useId();
  const latest = useRef(commands);
  useLayoutEffect(() => {
    latest.current = commands;
  });

  const signature = JSON.stringify(commands);
  useLayoutEffect(() => {
    const registered = latest.current.map((command, index) => ({
      ...command,
      group,
      run: () => latest.current[index]?.run(),
    }));
    useRegistry.setState((registry) => new Map(registry).set(id, registered), true);
  }, [id, group, signature]);
  useEffect(
    () => () => useRegistry.setState((registry) => new Map([...registry].filter(([other]) => other !== id)), true),
    [id],
  );
}

export function groupCommands<Member extends { group: string }>(members: readonly Member[]): [string, Member[]][] {
  const groups = [...new Set(members.map(({ group }) => group))];
  return groups.map((name) => [name, members.filter(({ group }) => group === name)]);
}

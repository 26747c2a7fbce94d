import { InvalidArgumentError, type Command } from 'commander';

type Handler = (...args: never[]) => Promise<void>;

/** Returns an action that calls export `name` of the module from `load`. Loading on demand reduces startup time. */
export function createLazyAction<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, Handler>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load())[name](...(args as never[]));
}

export function createIntegerParser(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected an integer from ${min} to ${max}.`);
  };
}

export function collectValues(text: string, previous: string[] = []): string[] {
  return [...previous, text];
}

/** Makes `command` fail with a usage error unless one of the options in `names` is set. */
export function requireAnyOption(command: Command, names: readonly string[]): Command {
  return command.hook('preAction', () => {
    if (names.some((name) => command.getOptionValue(name) !== undefined)) return;
    command.error(`error: pass one of ${names.map((name) => `--${name}`).join(', ')}`);
  });
}

import { useRef, useState } from 'react';
import { toast } from 'sonner';
import { getErrorMessage } from '#shared/util/errors.ts';

export interface Action<Args extends unknown[]> {
  /** Never rejects: false means that it failed, or was already running. */
  run: (...args: Args) => Promise<boolean>;
  pending: boolean;
}

/** Runs `operation`, and shows a toast if it rejects. Returns whether it succeeded. */
export async function runAction(operation: () => Promise<unknown>): Promise<boolean> {
  try {
    await operation();
    return true;
  } catch (error) {
    toast.error(getErrorMessage(error), { duration: 12_000 });
    return false;
  }
}

export function useAction<Args extends unknown[]>(operation: (...args: Args) => Promise<unknown>): Action<Args> {
  const [pending, setPending] = useState(false);
  const running = useRef(false);

  async function run(...args: Args): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setPending(true);
    const succeeded = await runAction(() => operation(...args));
    running.current = false;
    setPending(false);
    return succeeded;
  }

  return { run, pending };
}

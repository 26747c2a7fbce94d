/** An operation that several callers await. It is aborted only when all of their signals are. */
export class SharedOperation<Result> {
  readonly result: Promise<Result>;
  readonly #controller = new AbortController();
  #callers = 0;

  constructor(work: (signal: AbortSignal) => Promise<Result>) {
    this.result = work(this.#controller.signal);
    this.result.catch(() => undefined);
  }

  get stopped(): boolean {
    return this.#controller.signal.aborted;
  }

  stop(): void {
    this.#controller.abort();
  }

  /** The last caller to abort waits until the operation has ended, so that no process outlives it. */
  async join(signal: AbortSignal): Promise<Result> {
    this.#callers++;
    let onAbort = (): void => undefined;
    const callerAborted = new Promise<never>((_, reject) => {
      onAbort = () => {
        if (--this.#callers > 0) reject(signal.reason);
        else this.stop();
      };
    });
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort, { once: true });
    const result = await Promise.race([this.result, callerAborted]).finally(() =>
      signal.removeEventListener('abort', onAbort),
    );
    signal.throwIfAborted();
    return result;
  }
}

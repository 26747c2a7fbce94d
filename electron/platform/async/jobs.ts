interface Job {
  controller: AbortController;
  done: Promise<unknown>;
}

/** Background jobs, at most one for each id. The id of a task's job is the task's key. */
export class Jobs {
  readonly #running = new Map<string, Job>();
  readonly #onEnd: () => void;
  readonly #onFatalError: (error: unknown) => void;

  constructor(onEnd: () => void, onFatalError: (error: unknown) => void) {
    this.#onEnd = onEnd;
    this.#onFatalError = onFatalError;
  }

  has(id: string): boolean {
    return this.#running.has(id);
  }

  /** Aborts the job with `id`, and runs `work` after that job has ended. */
  replace<Result>(id: string, work: (signal: AbortSignal) => Promise<Result> | Result): Promise<Result> {
    const previousJob = this.#running.get(id);
    previousJob?.controller.abort();
    const controller = new AbortController();
    const result = Promise.resolve(previousJob?.done)
      .then(() => work(controller.signal))
      .finally(() => {
        if (this.#running.get(id)?.controller === controller) this.#running.delete(id);
        this.#onEnd();
      });
    this.#running.set(id, { controller, done: result.catch(() => undefined) });
    return result;
  }

  /** `onError` is called for a failure, unless the job was stopped. */
  start(
    id: string,
    work: (signal: AbortSignal) => Promise<void>,
    onError: (error: unknown) => Promise<void> | void,
  ): void {
    this.replace(id, (signal) =>
      work(signal).catch((error: unknown) => (signal.aborted ? undefined : onError(error))),
    ).catch(this.#onFatalError);
  }

  stop(id: string): void {
    this.#running.get(id)?.controller.abort();
  }

  async stopAll(): Promise<void> {
    const jobs = [...this.#running.values()];
    for (const { controller } of jobs) controller.abort();
    await Promise.all(jobs.map(({ done }) => done));
  }
}

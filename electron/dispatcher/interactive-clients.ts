/** A reload of the dashboard must not count as a disconnection. */
const GRACE_MS = 10_000;

/** Tracks whether an interactive client is connected to answer agents. */
export class InteractiveClientTracker {
  #clientCount = 0;
  #timer: NodeJS.Timeout | undefined;
  #controller: AbortController | null = null;

  /** Aborts when the last client has disconnected; null when none is connected. */
  get signal(): AbortSignal | null {
    return this.#controller?.signal ?? null;
  }

  /** Returns the function to call when the client disconnects. */
  addClient(): () => void {
    this.#clientCount++;
    clearTimeout(this.#timer);
    this.#controller ??= new AbortController();
    return () => {
      if (--this.#clientCount > 0) return;
      this.#timer = setTimeout(() => {
        this.#controller?.abort();
        this.#controller = null;
      }, GRACE_MS).unref();
    };
  }
}

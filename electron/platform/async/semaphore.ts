export type Release = () => void;

/** Limits concurrency. The limit may change at any time. Waiters acquire slots in FIFO order. */
export class Semaphore {
  readonly #limit: () => number;
  readonly #onRelease: () => void;
  readonly #waiting = new Set<() => void>();
  #used = 0;

  constructor(limit: () => number, onRelease: () => void = () => undefined) {
    this.#limit = limit;
    this.#onRelease = onRelease;
  }

  get free(): number {
    return this.#limit() - this.#used - this.#waiting.size;
  }

  /** Acquires a slot without waiting; the caller must have checked `free`. Releasing is idempotent. */
  acquireNow(): Release {
    let isHeld = true;
    this.#used++;
    return () => {
      if (isHeld) this.#used--;
      isHeld = false;
      for (const grantSlot of this.#waiting) if (this.#used < this.#limit()) grantSlot();
      this.#onRelease();
    };
  }

  async acquire(signal?: AbortSignal): Promise<Release> {
    signal?.throwIfAborted();
    if (this.free > 0) return this.acquireNow();
    return new Promise((resolve, reject) => {
      const onAbort = (): void => {
        this.#waiting.delete(grantSlot);
        reject(signal?.reason);
      };
      const grantSlot = (): void => {
        this.#waiting.delete(grantSlot);
        signal?.removeEventListener('abort', onAbort);
        resolve(this.acquireNow());
      };
      this.#waiting.add(grantSlot);
      signal?.addEventListener('abort', onAbort, { once: true });
    });
  }
}

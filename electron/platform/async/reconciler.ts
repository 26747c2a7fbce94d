/** The loop that reconciles open work, as the workflows that it runs see it. */
export interface Reconciler {
  /** Schedules another pass. */
  schedule(): void;
  /** Resolves after the first pass at which `condition` is true. Rejects on a fatal error. */
  waitUntil(condition: () => boolean, signal?: AbortSignal): Promise<void>;
  /** Stops all work, for an error that cannot even be recorded. */
  fail: (error: unknown) => void;
  /** Whether the work named `id` continues without the user, as of the last pass. */
  isProgressing(id: string): boolean;
}

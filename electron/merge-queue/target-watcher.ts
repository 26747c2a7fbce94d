import { watch, type FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getBranchTip, type Tip } from '#electron/platform/git/refs.ts';
import { recordExternalRefUpdate, type TargetContext } from './external-updates.ts';
import pLimit from 'p-limit';

/** One git command of the user's touches many files. */
const DEBOUNCE_MS = 150;

function createWatchers(directories: readonly string[], onChange: () => void): FSWatcher[] {
  return [...new Set(directories)].flatMap((directory) => {
    try {
      return [watch(directory, { persistent: false }, onChange).on('error', () => undefined)];
    } catch {
      // Not every ref storage format has every directory.
      return [];
    }
  });
}

/** Detects, without polling, when a target is updated or the blocker of a merge changes. */
export class TargetWatcher {
  readonly #context: TargetContext;
  readonly #onChecked: () => void;
  readonly #serialize = pLimit(1);
  readonly #cachedTips = new Map<string, Tip>();
  #targets = '';
  #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;
  #checking: Promise<unknown> = Promise.resolve();
  #isMuted = false;

  /** `onChecked` is called after each check that a change of a watched directory causes. */
  constructor(context: TargetContext, onChecked: () => void) {
    this.#onChecked = onChecked;
    this.#context = context;
  }

  get #openTargets(): string[] {
    return [...new Set(this.#context.registry.listOpenPlans().map(({ target }) => target))];
  }

  /** Watches the targets of the open plans, and nothing when there is none. */
  reconcile(): void {
    const targets = this.#openTargets;
    if (targets.join(' ') === this.#targets) return;
    for (const watcher of this.#watchers) watcher.close();
    const { gitDir } = this.#context.repository;
    const directories = targets.flatMap((target) => [
      dirname(join(gitDir, 'refs', 'heads', target)),
      join(gitDir, 'reftable'),
    ]);
    this.#targets = targets.join(' ');
    this.#watchers = createWatchers(directories, () => this.#handleChange());
  }

  /** Returns the function that stops it. */
  watchDirectories(directories: readonly string[]): () => void {
    const watchers = createWatchers(directories, () => this.#handleChange());
    return () => watchers.forEach((watcher) => watcher.close());
  }

  /** Ignores file events during `operation`: Jefe's own writes would make a failed merge retry without end. */
  async runUnwatched<Result>(operation: () => Promise<Result>): Promise<Result> {
    this.#isMuted = true;
    try {
      return await operation();
    } finally {
      await nextTurn();
      this.#isMuted = false;
    }
  }

  /** Reads the tip of `target`, and records any update that Jefe did not make. */
  readTip(target: string): Promise<Tip> {
    const { repository, registry } = this.#context;
    return this.#serialize(async () => {
      const previousCommit = registry.state.tips.get(target);
      const tip = await getBranchTip(repository.root, target);
      const isOwnUpdate = registry.state.merge !== null || registry.state.tips.get(target) !== previousCommit;
      if (tip.commit !== previousCommit && !isOwnUpdate)
        await recordExternalRefUpdate(this.#context, target, previousCommit, tip);
      this.#cachedTips.set(target, tip);
      return tip;
    });
  }

  /** Returns the cached tip of `target`, or reads it if the watcher reported a change. A merge never relies on it. */
  async resolveTip(target: string): Promise<Tip> {
    await this.flushChanges();
    const tip = this.#cachedTips.get(target);
    return tip && tip.commit === this.#context.registry.state.tips.get(target) ? tip : this.readTip(target);
  }

  /** A target that has been deleted is reported by the task that needs it. */
  async readAllTips(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await (this.#checking = Promise.allSettled(this.#openTargets.map((target) => this.readTip(target))));
    this.#onChecked();
  }

  /** Processes a reported change now, without waiting for the debounce. */
  async flushChanges(): Promise<void> {
    await (this.#timer ? this.readAllTips() : this.#checking);
  }

  async close(): Promise<void> {
    this.#isMuted = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers) watcher.close();
    await this.#checking;
  }

  #handleChange(): void {
    if (!this.#isMuted) this.#timer ??= setTimeout(() => void this.readAllTips(), DEBOUNCE_MS).unref();
  }
}

import type { DispatcherContext } from '#electron/dispatcher/context.ts';
import type { MergeQueue } from '#electron/merge-queue/queue.ts';
import type { SpeculativeRunner } from '#electron/merge-queue/speculative-runner.ts';
import type { TargetWatcher } from '#electron/merge-queue/target-watcher.ts';
import type { Drafts } from '#electron/planning/drafts.ts';
import type { ReconcileLoop } from './reconcile-loop.ts';
import type { UpdateBroadcaster } from './updates.ts';

/** All that a repository's owner has. Each workflow declares the part that it needs; `open.ts` creates the parts. */
export interface Engine extends Omit<DispatcherContext, 'targets' | 'loop'> {
  /** A server processes stored work from its start. A command does so only once it acts, and exits when that is done. */
  mode: 'server' | 'command';
  loop: ReconcileLoop;
  targets: TargetWatcher;
  mergeQueue: MergeQueue;
  speculativeRunner: SpeculativeRunner;
  drafts: Drafts;
  updates: UpdateBroadcaster;
  close(): Promise<void>;
}

import type { CommandLauncher } from '#electron/execution/command-launcher.ts';
import type { Verifier } from '#electron/gates/verifier.ts';
import type { Jobs } from '#electron/platform/async/jobs.ts';
import type { Reconciler } from '#electron/platform/async/reconciler.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import type { Registry } from '#electron/registry/registry.ts';
import type { WorkspacePool } from '#electron/workspaces/pool.ts';
import type { TargetWatcher } from './target-watcher.ts';

/** What the merge queue needs. */
export interface MergeQueueContext {
  repository: Repository;
  registry: Registry;
  verifier: Verifier;
  /** For commit hooks. */
  pool: WorkspacePool;
  launcher: CommandLauncher;
  targets: TargetWatcher;
  jobs: Jobs;
  loop: Reconciler;
}

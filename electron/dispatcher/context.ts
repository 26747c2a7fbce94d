import type { Activity } from '#shared/domain/live.ts';
import type { TaskKey } from '#shared/domain/task.ts';
import type { CommandLauncher } from '#electron/execution/command-launcher.ts';
import type { Verifier } from '#electron/gates/verifier.ts';
import type { Jobs } from '#electron/platform/async/jobs.ts';
import type { Reconciler } from '#electron/platform/async/reconciler.ts';
import type { Semaphore } from '#electron/platform/async/semaphore.ts';
import type { Tip } from '#electron/platform/git/refs.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import type { SettingsStore } from '#electron/project/settings/settings-store.ts';
import type { Registry } from '#electron/registry/registry.ts';
import type { WorkspacePool } from '#electron/workspaces/pool.ts';
import type { AgentPauses } from './agent-pauses.ts';
import type { Conversation } from './conversation.ts';
import type { InteractiveClientTracker } from './interactive-clients.ts';
import type { SharedRuns } from './shared-runs.ts';

/** Reads the targets' tips. */
export interface TargetReader {
  /** Returns the cached tip of `target`. Reads the ref again if the file watcher reported a change. */
  resolveTip(target: string): Promise<Tip>;
  /** Records now any update of a target that the file watcher has reported. */
  flushChanges(): Promise<void>;
}

/** The live state of the running agents. */
export interface AgentRuntime {
  /** Limits them to `parallel`. */
  slots: Semaphore;
  pauses: AgentPauses;
  clients: InteractiveClientTracker;
  conversations: Map<TaskKey, Conversation>;
  activities: {
    readonly activity: ReadonlyMap<TaskKey, Activity>;
    setActivity(key: TaskKey, activity: Activity | null): void;
  };
}

/** What filling and saving a task's workspace needs. */
export interface WorkspaceContext {
  repository: Repository;
  registry: Registry;
  pool: WorkspacePool;
  launcher: CommandLauncher;
}

/** What running an agent needs. */
export interface AgentContext extends WorkspaceContext {
  settings: SettingsStore;
  agents: AgentRuntime;
  loop: Reconciler;
}

/** What running gates on a task's candidate needs. */
export interface VerificationContext {
  repository: Repository;
  registry: Registry;
  verifier: Verifier;
  targets: TargetReader;
  jobs: Jobs;
}

export interface DispatcherContext extends AgentContext, VerificationContext {
  sharedRuns: SharedRuns;
  /** The plans that may start agents. */
  activePlanIds: Set<string>;
  /** Does what follows the last task of a plan, such as publishing it. */
  finalizePlan(planId: string, signal: AbortSignal): Promise<void>;
}

import { describeEvent } from '#shared/domain/event-codes.ts';
import { createLogEvent, createTaskEvent } from '#shared/domain/event-factories.ts';
import { createUndoneEvents } from '#shared/domain/undo.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import { runAdvisoryAgent } from '#electron/dispatcher/advisory-agent.ts';
import { AgentPauses } from '#electron/dispatcher/agent-pauses.ts';
import type { AgentRuntime } from '#electron/dispatcher/context.ts';
import { InteractiveClientTracker } from '#electron/dispatcher/interactive-clients.ts';
import { listReservedWorkspaces } from '#electron/dispatcher/recovery.ts';
import { SharedRuns } from '#electron/dispatcher/shared-runs.ts';
import { CommandLauncher } from '#electron/execution/command-launcher.ts';
import type { PassCache } from '#electron/gates/runner.ts';
import { createVerifier } from '#electron/gates/verifier.ts';
import { MergeQueue } from '#electron/merge-queue/queue.ts';
import { SpeculativeRunner } from '#electron/merge-queue/speculative-runner.ts';
import { TargetWatcher } from '#electron/merge-queue/target-watcher.ts';
import { Drafts } from '#electron/planning/drafts.ts';
import { Jobs } from '#electron/platform/async/jobs.ts';
import { Semaphore } from '#electron/platform/async/semaphore.ts';
import { assertGitVersion, type Repository } from '#electron/platform/git/repository.ts';
import { clearScratchDirectory } from '#electron/platform/git/scratch.ts';
import { terminateOrphanedProcesses } from '#electron/platform/process/managed-process.ts';
import { SettingsStore } from '#electron/project/settings/settings-store.ts';
import { wasEverTrusted } from '#electron/project/settings/trust.ts';
import { DraftStore } from '#electron/registry/draft-store.ts';
import { openRegistry, type Registry } from '#electron/registry/registry.ts';
import { WorkspacePool } from '#electron/workspaces/pool.ts';
import { readLegacyTakeover, upgradeLegacyWorkspaces } from '#electron/workspaces/upgrade.ts';
import { publishPullRequest } from './commands/publish.ts';
import { pruneAttemptRefs } from './disk.ts';
import type { Engine } from './engine.ts';
import { ReconcileLoop } from './reconcile-loop.ts';
import { UpdateBroadcaster } from './updates.ts';

async function finalizePlan(engine: Engine, planId: string, signal: AbortSignal): Promise<void> {
  const { registry } = engine;
  const hasMergedTask = listPlanTasks(registry.state, planId).some(({ status }) => status === 'merged');
  if (registry.getPlan(planId).pullRequest && hasMergedTask) {
    // It records its own failure.
    await publishPullRequest(engine, planId, signal).catch(() => signal.throwIfAborted());
  }
  await pruneAttemptRefs(engine).catch(() => undefined);
}

function createPassCache(registry: Registry): PassCache {
  return {
    get: (id) => registry.state.passes.get(id),
    add: (pass, message) =>
      registry.appendEvents({ type: 'pass.cached', ...describeEvent('gate.pass_cached', message), pass }),
  };
}

async function closeEngine({
  loop,
  targets,
  jobs,
  drafts,
  mergeQueue,
  agents,
  updates,
  registry,
}: Engine): Promise<void> {
  loop.close();
  await Promise.all([targets.close(), jobs.stopAll(), drafts.close()]);
  mergeQueue.close();
  agents.pauses.close();
  updates.close();
  await registry.close();
}

function createEngine(repository: Repository, registry: Registry, mode: Engine['mode']): Engine {
  const loop = new ReconcileLoop(() => engine, mode === 'server');
  const onChange = (): void => loop.schedule();
  const jobs = new Jobs(onChange, loop.fail);
  const settings = new SettingsStore(repository);
  const updates = new UpdateBroadcaster(registry.state);
  const activePlanIds = new Set<string>();
  const pool = new WorkspacePool(repository, () => listReservedWorkspaces(registry));
  const launcher = new CommandLauncher({
    repository,
    getSettings: () => settings.trusted.settings.sandbox,
    getCacheDirectory: () => pool.cacheDirectory,
  });
  const getParallelLimit = (): number => settings.trusted.settings.gateParallel;
  const verifier = createVerifier({
    repository,
    pool,
    launcher,
    passes: createPassCache(registry),
    getParallelLimit,
    onChange,
  });
  const targets = new TargetWatcher({ repository, registry, jobs }, () => mergeQueue.retryBlockedMerges());
  const mergeQueue: MergeQueue = new MergeQueue({
    repository,
    registry,
    verifier,
    pool,
    launcher,
    targets,
    jobs,
    loop,
  });
  const agents: AgentRuntime = {
    slots: new Semaphore(() => settings.trusted.settings.parallel, onChange),
    pauses: new AgentPauses(registry, onChange),
    clients: new InteractiveClientTracker(),
    conversations: new Map(),
    activities: updates,
  };
  const agentContext = { repository, registry, pool, launcher, settings, agents, loop };
  const verificationContext = { repository, registry, verifier, targets, jobs };
  const engine: Engine = {
    ...agentContext,
    ...verificationContext,
    mode,
    updates,
    activePlanIds,
    mergeQueue,
    sharedRuns: new SharedRuns(verificationContext),
    speculativeRunner: new SpeculativeRunner({
      ...verificationContext,
      loop,
      mergeQueue,
      activePlanIds,
      isServer: mode === 'server',
    }),
    drafts: new Drafts({
      repository,
      registry,
      settings,
      draftStore: new DraftStore(repository.storeDir, (drafts) => updates.setDrafts(drafts)),
      runAdvisoryAgent: (request) => runAdvisoryAgent(agentContext, request),
    }),
    finalizePlan: (planId, signal) => finalizePlan(engine, planId, signal),
    close: () => closeEngine(engine),
  };
  registry.subscribe((events) => {
    updates.handleEvents(events);
    onChange();
  });
  return engine;
}

/** Journals what format 1 did not (undone tasks, and the takeover state beside each workspace), then converts the workspaces. */
async function upgradeStoredState(repository: Repository, registry: Registry): Promise<void> {
  registry.appendEvents(...createUndoneEvents(registry.state.tasks, { updatesReason: false }));
  for (const task of registry.listPinnedTasks()) {
    if (!task.workspace || task.takeover) continue;
    const change = { takeover: await readLegacyTakeover(task.workspace) };
    const message = 'The state of its workspace was moved into the journal.';
    registry.appendEvents(createTaskEvent(task, 'attempt.workspace_updated', message, { change }));
  }
  const failures = await upgradeLegacyWorkspaces(repository, listReservedWorkspaces(registry));
  registry.appendEvents(...failures.map((message) => createLogEvent('attempt.workspace_upgrade_failed', message)));
}

/** The caller must own the repository. */
export async function openEngine(repository: Repository, { mode }: Pick<Engine, 'mode'>): Promise<Engine> {
  const [orphanCount] = await Promise.all([
    terminateOrphanedProcesses(repository.gitDir),
    assertGitVersion(),
    clearScratchDirectory(repository),
  ]);
  const registry = await openRegistry(repository.storeDir);
  await upgradeStoredState(repository, registry).catch(async (error: unknown) => {
    await registry.close();
    throw error;
  });
  const engine = createEngine(repository, registry, mode);
  if (orphanCount > 0) {
    const message = `Terminated ${orphanCount} of an earlier Jefe's processes, which were still running.`;
    registry.appendEvents(createLogEvent('attempt.orphans_terminated', message));
  }
  if (registry.listOpenPlans().length > 0 && wasEverTrusted(repository)) {
    // Unreadable settings are reported to whoever asks for them, and delay no stored work.
    await Promise.all([engine.settings.read().catch(() => undefined), engine.targets.readAllTips()]);
  }
  engine.loop.schedule();
  return engine;
}

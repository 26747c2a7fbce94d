import { setTimeout } from 'node:timers/promises';
import type { RepoSummary } from '#shared/api/repos.ts';
import { applyUpdate, EMPTY_PROJECTION, type Projection } from '#shared/domain/projection.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import type { ApiHost } from '#electron/server/api-host.ts';
import { listQuestions, listNotices, type Notice } from './notices.ts';
import { IDLE, type Workload } from './workload.ts';

const RECONNECT_MS = 1_000;

interface Listeners {
  onWorkload(workload: Workload): void;
  onNotice(notice: Notice): void;
}

interface Watch {
  projection: Projection;
  stop: AbortController;
}

/** Watches every listed repository, with or without a window, until the returned function is called. */
export function monitorRepositories(apiHost: ApiHost, { onWorkload, onNotice }: Listeners): () => void {
  const watches = new Map<string, Watch>();
  let reported = IDLE;
  let stopped = false;

  function reportWorkload(): void {
    const all = [...watches.values()].map(({ projection }) => projection);
    const runningPlans = all.reduce((sum, { live }) => sum + live.busyPlanIds.length, 0);
    const waitingTasks = all.reduce(
      (sum, { waiting, drafts }) => sum + waiting.length + listQuestions(drafts).length,
      0,
    );
    if (stopped || (runningPlans === reported.runningPlans && waitingTasks === reported.waitingTasks)) return;
    reported = { runningPlans, waitingTasks };
    onWorkload(reported);
  }

  /** Applies updates until the stream ends. Returns whether any update arrived. */
  async function readUpdates(summary: RepoSummary, watch: Watch): Promise<boolean> {
    const { signal } = watch.stop;
    let hasResponded = false;
    try {
      for await (const update of await apiHost.api.watch({ repo: summary.repo }, { signal })) {
        hasResponded = true;
        for (const notice of listNotices(summary, watch.projection, update)) onNotice(notice);
        watch.projection = applyUpdate(watch.projection, update);
        reportWorkload();
      }
    } catch (error) {
      if (!signal.aborted) console.error(`Cannot watch ${summary.repo}: ${getErrorMessage(error)}`);
    }
    return hasResponded;
  }

  /** Reconnects when the owner exits. A repository that never responds is retried only when the list changes. */
  async function watchRepository(summary: RepoSummary): Promise<void> {
    const watch = { projection: EMPTY_PROJECTION, stop: new AbortController() };
    watches.set(summary.repo, watch);
    while (!watch.stop.signal.aborted && (await readUpdates(summary, watch))) {
      await setTimeout(RECONNECT_MS, null, { ref: false });
    }
    if (watches.get(summary.repo) === watch) watches.delete(summary.repo);
    reportWorkload();
  }

  function syncWatches(listed: RepoSummary[]): void {
    for (const [repo, watch] of watches) {
      if (listed.some((summary) => summary.repo === repo)) continue;
      watch.stop.abort();
      watches.delete(repo);
    }
    for (const summary of listed) if (!stopped && !watches.has(summary.repo)) void watchRepository(summary);
    reportWorkload();
  }

  const refresh = (): void => void apiHost.api.repos.list().then(syncWatches, console.error);
  const unsubscribe = apiHost.onListChange(refresh);
  refresh();
  return () => {
    stopped = true;
    unsubscribe();
    syncWatches([]);
  };
}

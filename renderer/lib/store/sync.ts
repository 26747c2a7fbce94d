import { getErrorMessage } from '#shared/util/errors.ts';
import { api, getRetryDelayMs, useConnection } from '../api/client.ts';
import { changeProjection, receiveUpdate, useStore } from './store.ts';

const watches = new Map<string, AbortController>();

/** A stream ends when the repository's owner goes; watching again makes this process the owner. */
async function watchRepository(repo: string, signal: AbortSignal): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    let error = 'The process that owned this repository has exited. Jefe is reconnecting.';
    try {
      for await (const update of await api.watch({ repo, attended: true }, { signal })) {
        if (signal.aborted) return;
        receiveUpdate(repo, update);
        failures = 0;
      }
    } catch (cause) {
      error = getErrorMessage(cause);
    }
    if (signal.aborted) return;
    changeProjection(repo, (projection) => ({ ...projection, error }));
    await new Promise((resolve) => setTimeout(resolve, getRetryDelayMs(failures)));
  }
}

function setWatchedRepositories(repos: readonly string[]): void {
  for (const [repo, controller] of watches) {
    if (repos.includes(repo)) continue;
    controller.abort();
    watches.delete(repo);
  }
  for (const repo of repos.filter((path) => !watches.has(path))) {
    const controller = new AbortController();
    watches.set(repo, controller);
    void watchRepository(repo, controller.signal);
  }
}

export async function refreshRepositories(): Promise<void> {
  try {
    const repositories = await api.repos.list();
    useStore.setState({ repositories, error: null });
    setWatchedRepositories(repositories.map(({ repo }) => repo));
  } catch (error) {
    useStore.setState({ error: getErrorMessage(error) });
  }
}

/** Synchronizes the store with every listed repository, also after a reconnection. */
export function startSync(): void {
  // The command line may have opened another repository meanwhile.
  addEventListener('focus', () => useConnection.getState().link && void refreshRepositories());
  useConnection.subscribe(({ link }, previous) => {
    if (link === previous.link) return;
    if (link) void refreshRepositories();
    else setWatchedRepositories([]);
  });
}

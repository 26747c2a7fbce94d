import { createRouterClient, type AnyRouter } from '@orpc/server';
import { repoInput } from '#shared/api/base.ts';
import { contract, type Api } from '#shared/api/contract.ts';
import { UserError } from '#shared/util/errors.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { callRouter, createForwardingRouter, type Call } from './calls.ts';
import { findCheckout } from './checkout.ts';
import type { ApiHostOptions, Owner } from './ownership/owner.ts';
import { RepositoryLink } from './ownership/repository-link.ts';

/** The API for any number of repositories. Routes each call to that repository's owner, local or remote. */
export interface ApiHost {
  router: AnyRouter;
  api: Api;
  getCheckout(repo: string): Promise<Repository>;
  /** Calls `listener` when a repository is added or removed. Returns a function that unsubscribes. */
  onListChange(listener: () => void): () => void;
  /** Returns how many times a call found that its repository's owner had exited. Plans stop with their owner. */
  getLostOwnerCount(): number;
  /** Closes after other clients' work in this process finishes. Calls `onWait` if the wait is noticeable. */
  finish(onWait?: () => void): Promise<void>;
  /** Closes immediately. Stops the agents in this process and retains their changes. */
  close(): Promise<void>;
}

export function createApiHost(options: ApiHostOptions): ApiHost {
  const checkouts = new Map<string, Repository>();
  const links = new Map<string, RepositoryLink>();
  const listeners = new Set<() => void>();
  let isClosed = false;

  async function getCheckout(repo: string): Promise<Repository> {
    const repository = checkouts.get(repo) ?? (await findCheckout(repo));
    checkouts.set(repo, repository);
    return repository;
  }

  async function handleCall(call: Call): Promise<unknown> {
    if (call.path[0] === 'repos') {
      const { repos } = await import('./procedures/repos.ts');
      return callRouter({ repos }, call, { api, listChanged: () => listeners.forEach((listener) => listener()) });
    }
    const repo = repoInput.safeParse(call.input).data?.repo;
    if (!repo) throw new UserError('repo: must be the path of a repository');
    const repository = await getCheckout(repo);
    if (isClosed) throw new UserError('Jefe is shutting down. Start it again to continue.', { code: 'closing' });
    const link = links.get(repository.gitDir) ?? new RepositoryLink(options);
    links.set(repository.gitDir, link);
    return link.handleCall(repository, call);
  }

  async function releaseOwners(release: (owner: Owner) => Promise<void>): Promise<void> {
    isClosed = true;
    await Promise.all([...links.values()].map((link) => link.close().then((owner) => owner && release(owner))));
  }

  const router = createForwardingRouter(contract, handleCall);
  const api = createRouterClient(router) as unknown as Api;
  return {
    router,
    api,
    getCheckout,
    onListChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    getLostOwnerCount: () => [...links.values()].reduce((sum, link) => sum + link.lostOwnerCount, 0),
    finish: (onWait = () => undefined) => releaseOwners((owner) => owner.finish(onWait)),
    close: () => releaseOwners((owner) => owner.close()),
  };
}

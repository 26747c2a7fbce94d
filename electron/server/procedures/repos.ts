import { basename } from 'node:path';
import { implement } from '@orpc/server';
import type { Api } from '#shared/api/contract.ts';
import { repos as contract, type RepoSummary } from '#shared/api/repos.ts';
import { readJsonFile } from '#electron/platform/text/json.ts';
import { pathExists, expandHome, listDirectory } from '../browse.ts';
import { findCheckout } from '../checkout.ts';
import { updateRepoList, readRepoList } from '../repo-list.ts';

const apiHost = implement(contract).$context<{ api: Api; listChanged(): void }>();

const notifyListChanged = apiHost.middleware(async ({ context, next }) => {
  const result = await next();
  context.listChanged();
  return result;
});

const omitRepository = (list: RepoSummary[], repo: string): RepoSummary[] =>
  list.filter((other) => other.repo !== repo);

async function addRepository(path: string, isNewDemo = false): Promise<RepoSummary> {
  const { root: repo } = await findCheckout(path);
  const demo = isNewDemo || (await readRepoList()).some((listed) => listed.repo === repo && listed.demo);
  const summary = { repo, name: basename(repo), demo };
  await updateRepoList((list) => [summary, ...omitRepository(list, repo)]);
  return summary;
}

export const repos = {
  /** Omits a repository whose directory is missing, as on an unmounted disk. */
  list: apiHost.list.handler(async () => {
    const list = await readRepoList();
    const present = await Promise.all(list.map(({ repo }) => pathExists(repo)));
    return list.filter((_, index) => present[index]);
  }),
  open: apiHost.open.use(notifyListChanged).handler(async ({ context: { api }, input }) => {
    const summary = await addRepository(expandHome(input.path));
    // Preloads the history while the page loads. The next query reports any error.
    api.trace.search({ repo: summary.repo, limit: 1 }).catch(() => undefined);
    return summary;
  }),
  remove: apiHost.remove
    .use(notifyListChanged)
    .handler(({ input }) => updateRepoList((list) => omitRepository(list, input.repo))),
  browse: apiHost.browse.handler(({ input }) => listDirectory(input.path || '~')),
  demo: apiHost.demo.use(notifyListChanged).handler(async ({ context: { api } }) => {
    const { createDemo } = await import('../demo.ts');
    const { root, planFile } = await createDemo();
    const summary = await addRepository(root, true);
    await api.settings.trust({ repo: summary.repo });
    const draft = await api.drafts.save({ repo: summary.repo, plan: await readJsonFile(planFile) });
    return { ...summary, draftId: draft.id };
  }),
};

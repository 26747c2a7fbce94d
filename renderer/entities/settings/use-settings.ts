import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Diagnosis, SettingsFileName, SettingsView } from '#shared/api/settings.ts';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import type { Role } from '#shared/domain/planning.ts';
import { queries, queryClient, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { api } from '#renderer/lib/api/client.ts';

export type { SettingsFileName };

/** Shows `view` in every component. A read that is in flight would overwrite it, so that is cancelled. */
async function cacheSettings(repo: string, view: SettingsView): Promise<void> {
  const queryKey = queries.settings.read.queryKey({ input: { repo } });
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, view);
}

/** Refetches on focus, since another window may have edited the files. */
export function useSettings(repo: string): UseQueryResult<SettingsView> {
  return useQuery(
    queries.settings.read.queryOptions({ input: { repo }, gcTime: Infinity, refetchOnWindowFocus: true }),
  );
}

export function useRoles(repo: string, file: SettingsFileName = 'repository'): UseQueryResult<Role[]> {
  return useQuery(queries.roles.list.queryOptions({ input: { repo, file } }));
}

export function useAgentNames(repo: string): string[] {
  return Object.keys(useSettings(repo).data?.effective.agents ?? {});
}

/** Each new fingerprint can name other programs, and granting trust lets more of them be probed. */
export function useDiagnosis(repo: string, { trust, effective }: SettingsView): UseQueryResult<Diagnosis> {
  const version = [trust, effective.defaultAgent];
  return useVersionedQuery(queries.settings.doctor.queryOptions({ input: { repo } }), { version });
}

/** Trusts the commands in `view`, and to no others. */
export async function grantTrust(repo: string, view: SettingsView): Promise<void> {
  await cacheSettings(repo, await api.settings.trust({ repo, fingerprint: view.trust.fingerprint }));
}

/**
 * `change` gets the file as it is now, so that an edit made elsewhere is kept. Someone who trusted the commands and
 * then types one of their own is not asked again.
 */
export async function changeSettings(
  repo: string,
  file: SettingsFileName,
  change: (values: SettingsFile) => SettingsFile,
  movedAgent?: string,
): Promise<void> {
  const before = await api.settings.read({ repo });
  const after = await api.settings.write({ repo, file, values: change(before[file]), movedAgent });
  if (before.trust.trusted && !after.trust.trusted) await grantTrust(repo, after);
  else await cacheSettings(repo, after);
}

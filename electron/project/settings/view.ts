import type { SettingsView } from '#shared/api/settings.ts';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import { detectAgents } from '../detection/agents.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { registerSecretValues } from '#electron/platform/secrets/variable-values.ts';
import { detectCommands } from '../detection/commands.ts';
import { readRoleFiles } from '../roles/roles.ts';
import { readLayer, getRepositorySettingsPath, getUserSettingsPath } from './files.ts';
import { listAgentWarnings, mergeLayers } from './layers.ts';
import { resolveTrust } from './trust.ts';

/** Without a repository, only the installed agents and the user's own file count. */
export async function readSettings(repository: Repository | null): Promise<SettingsView> {
  const [detection, agents, user, own, roleFiles] = await Promise.all([
    repository && detectCommands(repository.root),
    detectAgents(),
    readLayer(getUserSettingsPath()),
    repository
      ? getRepositorySettingsPath(repository.root).then(readLayer)
      : { values: {} as SettingsFile, warnings: [] },
    // `loadRoles` reports a file that cannot be read, and no task starts until it can.
    repository ? readRoleFiles(repository.root).catch(() => []) : [],
  ]);
  const layers = { detected: { ...detection?.commands, agents }, user: user.values, repository: own.values };
  const effective = mergeLayers(layers);
  for (const { env = {} } of Object.values(effective.agents)) registerSecretValues(env);
  return {
    ...layers,
    effective,
    warnings: [...user.warnings, ...own.warnings, ...(detection?.warnings ?? []), ...listAgentWarnings(effective)],
    roleFiles: roleFiles.map(({ path }) => path),
    trust: await resolveTrust(repository, layers, roleFiles),
  };
}

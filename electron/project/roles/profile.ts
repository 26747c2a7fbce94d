import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { PACK_DIRECTORIES, type Binding } from '#shared/contracts/plan.ts';
import { UserError } from '#shared/util/errors.ts';
import type { Role } from '#shared/domain/planning.ts';
import { findSafePath } from '#electron/platform/fs/subpaths.ts';
import { normalizeText, readTextFile } from '#electron/platform/text/text-files.ts';

/** The text that opens an agent's prompt, and a sentence for the trace that says where it came from. */
export interface Profile {
  text: string;
  reason: string;
}

export interface ProfileRequest {
  role: Role;
  binding?: Binding;
  /** The plan's directory. */
  directory: string;
  /** The repository's root; by default the plan's directory. */
  root?: string;
  /** The `packs` setting: absolute, or relative to the root. */
  packs?: string;
}

const CORE = 'core.md';

const PROFILE_ORIGINS: Record<Role['source'], string> = {
  'built-in': 'its built-in profile',
  user: 'its profile in your settings',
  repository: 'its profile in .jefe/roles',
};

async function buildPackProfile(
  role: Role,
  pack: string,
  files: readonly string[],
  bindingReason: string,
): Promise<Profile> {
  const sections = files.map(async (file) => {
    const path = await findSafePath([pack], file.replaceAll('\\', '/'));
    if (path === null) throw new UserError(`the pack ${pack} has no ${file}`, { code: 'pack_not_found' });
    return `## From the pack ${basename(pack)}: ${file}\n\n${normalizeText(await readTextFile(path)).trim()}`;
  });
  return {
    text: [role.text, ...(await Promise.all(sections))].join('\n\n'),
    reason: `${role.name} is bound to the pack ${basename(pack)} (${files.join(', ')}) ${bindingReason}.`,
  };
}

/** The file of a pack that bears the role's name, or else its only agent. */
async function findRoleArtifact(role: Role, pack: string): Promise<string[]> {
  for (const subdirectory of PACK_DIRECTORIES) {
    if (await findSafePath([pack], join(subdirectory, `${role.name}.md`))) return [`${subdirectory}/${role.name}.md`];
  }
  const agents = (await readdir(join(pack, 'agents')).catch(() => [])).filter((name) => name.endsWith('.md'));
  return agents.length === 1 ? [`agents/${agents[0]}`] : [];
}

async function findRolePack(role: Role, packs: string): Promise<string | null> {
  for (const name of [role.name, `ceet-${role.name}`, `xx-${role.name}`, ...role.aliases]) {
    const pack = await findSafePath([packs], name);
    if (pack !== null && (await findSafePath([pack], CORE))) return pack;
  }
  return null;
}

export async function loadRoleProfile(request: ProfileRequest): Promise<Profile> {
  const { role, binding, directory, root = directory } = request;
  const packs = request.packs ? [resolve(root, request.packs)] : [];
  if (binding) {
    const directories = [...new Set([directory, root, ...packs])];
    const pack = await findSafePath(directories, binding.pack);
    if (pack === null)
      throw new UserError(`the pack ${binding.pack} was not found in ${directories.join(' or ')}`, {
        code: 'pack_not_found',
      });
    return buildPackProfile(role, pack, [CORE, binding.artifact], "by the task's binding");
  }
  const pack = packs[0] && (await findRolePack(role, packs[0]));
  if (pack) return buildPackProfile(role, pack, [CORE, ...(await findRoleArtifact(role, pack))], 'by its name');
  return { text: role.text, reason: `${role.name} uses ${PROFILE_ORIGINS[role.source]}: no pack is bound to it.` };
}

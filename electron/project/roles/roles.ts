import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { suggestNearestName } from '#shared/contracts/nearest.ts';
import { AUTO_ROLE, normalizeRoleName } from '#shared/contracts/plan.ts';
import { quoteValue } from '#shared/contracts/shape.ts';
import { UserError } from '#shared/util/errors.ts';
import type { Role } from '#shared/domain/planning.ts';
import { findSafePath } from '#electron/platform/fs/subpaths.ts';
import { normalizeText, readTextFile } from '#electron/platform/text/text-files.ts';
import { getConfigDirectory, resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { parseRoleFile } from './role-file.ts';

/** The router gives a tie to the earlier name. */
const BUILT_IN = `developer security-reviewer researcher doc-writer test-engineer explorer librarian oracle looker
  planner reviewer backend-engineer frontend-engineer devops-sre data-analytics product-manager ux-researcher
  ui-designer copywriter marketing sales customer-success financial legal-compliance people-ops founder-ceo`.split(
  /\s+/,
);

const OVERRIDES = join('.jefe', 'roles');

let cachedBuiltInRoles: Promise<Role[]> | undefined;

async function readBuiltInRole(name: string): Promise<Role> {
  const path = join(resourcesDirectory, 'roles', `${name}.md`);
  return parseRoleFile({ name, path, markdown: normalizeText(await readFile(path, 'utf8')), source: 'built-in' });
}

function loadBuiltInRoles(): Promise<Role[]> {
  return (cachedBuiltInRoles ??= Promise.all(BUILT_IN.map(readBuiltInRole)));
}

function findRoleByName(roles: readonly Role[], name: string): Role | undefined {
  const normalizedName = normalizeRoleName(name);
  return (
    roles.find((role) => role.name === normalizedName) ??
    roles.find((role) => role.aliases.some((alias) => normalizeRoleName(alias) === normalizedName))
  );
}

/** A directory of role files: the repository's, or with a null `root` the user's. */
function getRoleDirectory(root: string | null): string {
  return root === null ? join(getConfigDirectory(), 'roles') : join(root, OVERRIDES);
}

/** A repository's symlinks may not lead out of it. The user's may, for instance to a dotfiles repository. */
async function findRolePath(root: string | null, fileName = ''): Promise<string | null> {
  if (root !== null) return findSafePath([root], join(OVERRIDES, fileName));
  const path = join(getRoleDirectory(root), fileName);
  return existsSync(path) ? path : null;
}

async function listRoleFileNames(root: string | null): Promise<string[]> {
  const directory = await findRolePath(root);
  const names = directory === null ? [] : await readdir(directory);
  return names.filter((name) => /^(?!readme\.|\.).+\.md$/i.test(name)).sort();
}

export interface RoleFile {
  /** Relative to the repository's root, or absolute for one of the user's. */
  path: string;
  markdown: string;
}

function createRoleFile(root: string | null, fileName: string, text: string): RoleFile {
  return { path: join(root === null ? getRoleDirectory(root) : OVERRIDES, fileName), markdown: normalizeText(text) };
}

/** Reads the role files of the repository at `root`, or with null those of the user. */
export async function readRoleFiles(root: string | null): Promise<RoleFile[]> {
  const files: RoleFile[] = [];
  for (const fileName of await listRoleFileNames(root)) {
    const path = await findRolePath(root, fileName);
    if (path !== null) files.push(createRoleFile(root, fileName, await readTextFile(path)));
  }
  return files;
}

function getCanonicalName(inherited: readonly Role[], path: string): string {
  const given = basename(path).replace(/\.md$/i, '');
  return findRoleByName(inherited, given)?.name ?? normalizeRoleName(given);
}

function parseOverride(root: string | null, file: RoleFile, inherited: readonly Role[]): Role {
  const name = getCanonicalName(inherited, file.path);
  const overridden = inherited.find((role) => role.name === name);
  return parseRoleFile({ ...file, name, source: root === null ? 'user' : 'repository' }, overridden);
}

function loadInheritedRoles(root: string | null): Promise<Role[]> {
  return root === null ? loadBuiltInRoles() : loadRoles(null);
}

/** The built-in roles, overridden and extended by the user's role files and then by those in the repository at `root`. */
export async function loadRoles(root: string | null): Promise<Role[]> {
  const inherited = await loadInheritedRoles(root);
  const overrides = (await readRoleFiles(root)).map((file) => parseOverride(root, file, inherited));
  return [...new Map([...inherited, ...overrides].map((role) => [role.name, role])).values()];
}

export function findRole(roles: readonly Role[], name: string): Role {
  const role = findRoleByName(roles, name);
  if (role) return role;
  const roleNames = [...roles.flatMap((other) => [other.name, ...other.aliases]), AUTO_ROLE];
  throw new UserError(`there is no role ${quoteValue(name)}${suggestNearestName(normalizeRoleName(name), roleNames)}`, {
    code: 'role_not_found',
  });
}

/** Validates and writes a role file of the repository at `root`, or of the user. A null `markdown` removes it. */
export async function saveRole(root: string | null, name: string, markdown: string | null): Promise<void> {
  if (!/^[a-z][a-z0-9-]{0,63}$/.test(name) || [AUTO_ROLE, 'readme'].includes(name)) {
    throw new UserError(`${quoteValue(name)} cannot name a role. Use lower-case letters, digits and hyphens.`, {
      code: 'invalid_role_name',
    });
  }
  const fileName = `${name}.md`;
  const directory = getRoleDirectory(root);
  // Each step of the way is checked, since a link at any of them would send the write elsewhere.
  if (root !== null)
    for (const path of ['.jefe', OVERRIDES, join(OVERRIDES, fileName)]) await findSafePath([root], path);
  const inherited = await loadInheritedRoles(root);
  if (markdown !== null) {
    parseOverride(root, createRoleFile(root, fileName, markdown), inherited);
    await mkdir(directory, { recursive: true });
    await writeFileAtomic(join(directory, fileName), markdown);
  }
  // The role may have been overridden under another of its names.
  for (const other of await listRoleFileNames(root)) {
    const isSameRole = getCanonicalName(inherited, other) === getCanonicalName(inherited, fileName);
    if (isSameRole && (markdown === null || other.toLowerCase() !== fileName)) await rm(join(directory, other));
  }
}

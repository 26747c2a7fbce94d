import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SettingsView } from '#shared/api/settings.ts';
import { DEFAULT_SETTINGS, type SettingsFile } from '#shared/contracts/settings.ts';
import { getDataDirectory } from '#electron/platform/fs/locations.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { createSafeName, hashStrings } from '#electron/platform/text/hash.ts';
import type { RoleFile } from '../roles/roles.ts';
import { mergeLayers, type Layers } from './layers.ts';

const sortEntries = <Value>(record: Record<string, Value> = {}): [string, Value][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));

/** The fields of `settings` that name something to run, except for `sandbox`. */
function listCommandFields(settings: SettingsFile): unknown[] {
  const { setup, build, test, testQuick, checks, editor, terminal, remote } = settings;
  const agents = sortEntries(settings.agents).map(([name, { type, command, env }]) => [
    name,
    type,
    command,
    sortEntries(env),
  ]);
  return [setup, build, test, testQuick, sortEntries(checks), agents, editor, terminal, remote];
}

function hashLayer(layer: SettingsFile): string {
  return hashStrings(JSON.stringify([...listCommandFields(layer), sortEntries<unknown>(layer.sandbox)]));
}

/**
 * Names all that the settings would run, and the repository's role files. An agent that is just as it was found on the
 * PATH is left out: the user installed it, and installing another is no reason to ask again.
 */
function getTrustFingerprint(layers: Layers, roleFiles: readonly RoleFile[]): string {
  const settings = mergeLayers(layers);
  const configuredAgents = Object.keys({ ...layers.user.agents, ...layers.repository.agents });
  const agents = Object.fromEntries(
    Object.entries(settings.agents).filter(([name]) => configuredAgents.includes(name)),
  );
  // Default sandbox settings add nothing, so that a stored fingerprint without them stays valid.
  const sandbox = isDeepStrictEqual(settings.sandbox, DEFAULT_SETTINGS.sandbox) ? [] : [settings.sandbox];
  return hashStrings(JSON.stringify([...listCommandFields({ ...settings, agents }), ...sandbox, ...roleFiles]));
}

/** Hashes each layer separately, so that it can be computed for an earlier version of the user's settings. */
function getLayerFingerprint(layers: Layers, roleFiles: readonly RoleFile[], userHash: string): string {
  const detectedHash = hashLayer({ ...layers.detected, agents: {} });
  return hashStrings(JSON.stringify([detectedHash, userHash, hashLayer(layers.repository), roleFiles]));
}

async function createMarkerFile(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, '', { mode: 0o600 });
}

/** Contains an empty file for each version of the user's settings that Jefe replaced with the version `userHash`. */
function getPredecessorDirectory(userHash: string): string {
  return join(getDataDirectory(), 'trust', 'user-settings', userHash);
}

/** Makes every repository that is trusted with the user's settings `before` trusted with `after` too. */
export async function recordUserSettingsChange(before: SettingsFile, after: SettingsFile): Promise<void> {
  const [beforeHash, afterHash] = [hashLayer(before), hashLayer(after)];
  if (beforeHash !== afterHash) await createMarkerFile(join(getPredecessorDirectory(afterHash), beforeHash));
}

/** Returns the hashes of `user` and of each version from which changes made through Jefe led to it. */
async function listUserSettingsHashes(user: SettingsFile): Promise<Set<string>> {
  const hashes = new Set([hashLayer(user)]);
  for (const hash of hashes) {
    for (const previous of await readdir(getPredecessorDirectory(hash)).catch(() => [])) hashes.add(previous);
  }
  return hashes;
}

/** Outside the repository, so that neither a clone nor an archive can grant itself trust. */
function getTrustDirectory({ gitDir }: Repository): string {
  return join(getDataDirectory(), 'trust', createSafeName(gitDir, basename(dirname(gitDir))));
}

/** One empty file for each trusted fingerprint: granting is atomic, and earlier settings stay trusted. */
function getTrustFile(repository: Repository, fingerprint: string): string {
  return join(getTrustDirectory(repository), hashStrings(fingerprint));
}

export function grantTrust(repository: Repository, fingerprint: string): Promise<void> {
  return createMarkerFile(getTrustFile(repository, fingerprint));
}

/** Trust that was granted continues through the changes that the user makes to their own settings through Jefe. */
export async function resolveTrust(
  repository: Repository | null,
  layers: Layers,
  roleFiles: readonly RoleFile[],
): Promise<SettingsView['trust']> {
  const fingerprint = getTrustFingerprint(layers, roleFiles);
  if (repository === null) return { trusted: false, fingerprint };
  const isGranted = (candidate: string): boolean => existsSync(getTrustFile(repository, candidate));
  const wasGrantedWith = (userHash: string): boolean =>
    isGranted(getLayerFingerprint(layers, roleFiles, userHash)) ||
    // A grant by an earlier version of Jefe has no layer fingerprint.
    (userHash === hashLayer({}) && isGranted(getTrustFingerprint({ ...layers, user: {} }, roleFiles)));
  const trusted = isGranted(fingerprint) || [...(await listUserSettingsHashes(layers.user))].some(wasGrantedWith);
  const implied = trusted ? [fingerprint, getLayerFingerprint(layers, roleFiles, hashLayer(layers.user))] : [];
  // A read must succeed where the data directory is read-only. Without these files, the user is only asked again.
  await Promise.allSettled(implied.filter((each) => !isGranted(each)).map((each) => grantTrust(repository, each)));
  return { trusted, fingerprint };
}

export function wasEverTrusted(repository: Repository): boolean {
  return existsSync(getTrustDirectory(repository));
}

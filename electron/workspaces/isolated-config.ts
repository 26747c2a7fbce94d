import { resolve } from 'node:path';
import type { ConfigEntry } from '#electron/platform/git/config.ts';
import { COMPLETE_INDEX_CONFIG } from './view.ts';

const EXCLUDED_KEYS = [
  // Already resolved.
  /^include(if)?\./,
  // They describe the user's git directory.
  /^core\.(repositoryformatversion|bare|worktree|sparsecheckoutcone)$/,
  /^extensions\.(?!(objectformat|partialclone)$)/,
  /^maintenance\./,
  /^(core\.hookspath$|hook\.)/,
  /^(remote\..+\.(pushurl|mirror)|url\..+\.pushinsteadof)$/,
  // Credentials.
  /^credential\.|\.(extraheader|cookiefile|sslkey|[^.]*(token|password|pass|secret|apikey))$/,
];

/** No transport has this name, so a push fails with a message that contains it. */
const DISABLED_PUSH_URL = 'push-is-disabled-in-jefe-workspaces://';

const removeCredentials = (text: string): string =>
  text.replace(/\b(https?:\/\/)[^/\s]*@/gi, '$1').replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');

const listSubsections = (entries: readonly ConfigEntry[], pattern: RegExp): string[] => [
  ...new Set(entries.flatMap(([key]) => pattern.exec(key)?.[1] ?? [])),
];

/**
 * Derives a workspace's config from the user's effective config: the same identity, filters and remotes, but no hooks,
 * credentials or push. `checkoutPath` is what the user's relative remote URLs are relative to.
 */
export function buildIsolatedConfig(
  userConfig: readonly { scope: string; entry: ConfigEntry }[],
  checkoutPath: string,
): ConfigEntry[] {
  const inherited = userConfig
    .map(({ entry }) => entry)
    .filter(([key]) => !EXCLUDED_KEYS.some((pattern) => pattern.test(key)))
    .map(([key, value]): ConfigEntry => {
      const isRelativeUrl = /^remote\..+\.url$/.test(key) && value?.startsWith('../');
      return [
        removeCredentials(key),
        value && (isRelativeUrl ? resolve(checkoutPath, value) : removeCredentials(value)),
      ];
    });
  // Git reads these scopes in the workspace too, so their entries must be overridden.
  const shared = userConfig.filter(({ scope }) => scope !== 'local' && scope !== 'worktree').map(({ entry }) => entry);
  const overrides = {
    ...COMPLETE_INDEX_CONFIG,
    'core.repositoryformatversion': inherited.some(([key]) => key.startsWith('extensions.')) ? '1' : '0',
    'core.bare': 'false',
    'core.logAllRefUpdates': 'true',
    'gc.auto': '0',
    'maintenance.auto': 'false',
    // Git LFS finds the user's objects through the alternates, and so cannot prune them.
    'lfs.storage': 'lfs',
    [`url.${DISABLED_PUSH_URL}.pushInsteadOf`]: '',
  };
  return [
    ...inherited,
    ...Object.entries(overrides),
    // Hook installers fail when this is set, so it is set only to override.
    ...(shared.some(([key]) => key === 'core.hookspath') ? [['core.hooksPath', '.git/hooks'] as const] : []),
    ...listSubsections(shared, /^hook\.(.+)\.event$/).map((name) => [`hook.${name}.enabled`, 'false'] as const),
    ...listSubsections(inherited, /^remote\.(.+)\.url$/).map(
      (name) => [`remote.${name}.pushurl`, DISABLED_PUSH_URL] as const,
    ),
  ];
}

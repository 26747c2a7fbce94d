export const APP_SCHEME = 'jefe';
export const APP_URL = `${APP_SCHEME}://app/index.html`;

/** Compares scheme and host, since Node gives every custom scheme the origin "null". */
export function isAppUrl(url: string | undefined): boolean {
  if (!url || !URL.canParse(url)) return false;
  const { protocol, host } = new URL(url);
  return protocol === `${APP_SCHEME}:` && host === 'app';
}

/** Links come from agents' text, and any other scheme could make the system start a program. */
export function isWebUrl(url: string): boolean {
  return URL.canParse(url) && ['http:', 'https:'].includes(new URL(url).protocol);
}

/** A file that the dashboard made itself, such as an exported trace. */
export function isExportUrl(url: string): boolean {
  return url.startsWith('blob:') && isAppUrl(url.slice('blob:'.length));
}

export function isPermissionAllowed(permission: string, url: string | undefined): boolean {
  return permission === 'clipboard-sanitized-write' && isAppUrl(url);
}

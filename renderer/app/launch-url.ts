import { storeToken } from '#renderer/lib/api/transport.ts';
import { navigate } from '#renderer/lib/route.ts';

/** Removes the token from the URL, where history and screenshots would expose it, and navigates to its route. */
export function readLaunchUrl(): void {
  const { token, repo, draft } = Object.fromEntries(new URLSearchParams(location.search));
  if (token) storeToken(token);
  history.replaceState(null, '', location.pathname + location.hash);
  if (repo) navigate(draft ? { screen: 'plan', repo, draftId: draft } : { screen: 'lanes', repo }, { replace: true });
}

import { createRoute } from '#renderer/lib/route.ts';
import { api } from '#renderer/lib/api/client.ts';
import { closeOverlay, showOverlay } from '#renderer/lib/overlay.ts';
import { navigate } from '#renderer/lib/route.ts';
import { useStore } from '#renderer/lib/store/store.ts';
import { refreshRepositories } from '#renderer/lib/store/sync.ts';

/** One that is not trusted opens on what Jefe found there. */
export async function openRepository(path: string): Promise<void> {
  const { repo } = await api.repos.open({ path });
  await refreshRepositories();
  // The setup screen is also where unreadable settings are explained.
  const settings = await api.settings.read({ repo }).catch(() => null);
  closeOverlay();
  navigate({ screen: settings?.trust.trusted ? 'lanes' : 'setup', repo });
}

export async function chooseRepository(): Promise<void> {
  if (!window.jefeDesktop) return showOverlay('directory');
  const path = await window.jefeDesktop.chooseDirectory();
  if (path) await openRepository(path);
}

export async function openDemo(): Promise<void> {
  const { repo, draftId } = await api.repos.demo();
  await refreshRepositories();
  navigate({ screen: 'plan', repo, draftId });
}

export async function removeRepository(repo: string): Promise<void> {
  await api.repos.remove({ repo });
  await refreshRepositories();
  navigate(createRoute('lanes', useStore.getState().repositories?.[0]?.repo));
}

import { navigate } from '#renderer/lib/route.ts';
import { getProjection, useStore, type Store } from '#renderer/lib/store/store.ts';
import { listInboxItems, INBOX_APPEARANCE, type InboxItem } from './items.ts';

/** The desktop app raises its own. */
export function canNotify(): boolean {
  return !window.jefeDesktop && 'Notification' in window;
}

function listNewItems(store: Store, previous: Store): InboxItem[] {
  const previousKinds = new Map(listInboxItems(previous).map(({ id, kind }) => [id, kind]));
  return listInboxItems(store).filter(
    ({ id, kind, repo }) => getProjection(repo, previous).loaded && previousKinds.get(id) !== kind,
  );
}

function showNotification({ kind, title, route }: InboxItem, waiting: number): void {
  const body = waiting > 1 ? `${title}\n${waiting} need you in all.` : title;
  // With one tag, each notification replaces the last, so notifications do not accumulate.
  const notification = new Notification(`Jefe: ${INBOX_APPEARANCE[kind].word}`, { body, tag: 'needs-you' });
  notification.addEventListener('click', () => {
    window.focus();
    navigate(route);
  });
}

/** Keeps the count in the window's title, and notifies a user who is looking elsewhere. */
export function startNotifications(): void {
  useStore.subscribe((store, previous) => {
    const waiting = listInboxItems(store).length;
    const title = waiting ? `(${waiting}) Jefe` : 'Jefe';
    if (document.title !== title) document.title = title;
    if (!canNotify() || Notification.permission !== 'granted' || document.hasFocus()) return;
    const [arrived] = listNewItems(store, previous);
    if (arrived) showNotification(arrived, waiting);
  });
}

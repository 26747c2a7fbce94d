import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { connectQueryClient, queryClient } from '#renderer/lib/api/queries.ts';
import { startConnection } from '#renderer/lib/api/client.ts';
import { App } from './app/App.tsx';
import { readLaunchUrl } from '#renderer/app/launch-url.ts';
import { discardRepeatedInput } from '#renderer/lib/commands/input-guard.tsx';
import { listenForKeys } from '#renderer/lib/commands/keyboard.ts';
import { trackUnreadEvents } from '#renderer/features/inbox/unread-events.ts';
import { startNotifications } from '#renderer/features/inbox/notifications.ts';
import { startSync } from '#renderer/lib/store/sync.ts';
import { startThemeSync } from '#renderer/lib/theme.ts';
import './app/theme.css';

readLaunchUrl();
startThemeSync();
discardRepeatedInput();
listenForKeys();
startSync();
startNotifications();
trackUnreadEvents();
connectQueryClient();
startConnection();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);

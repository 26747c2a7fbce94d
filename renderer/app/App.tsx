import { WifiOff } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { useEffect, type ReactNode } from 'react';
import { Toaster } from 'sonner';
import { useConnection } from '#renderer/lib/api/client.ts';
import { KeysSheet } from '#renderer/features/palette/KeysSheet.tsx';
import { Palette } from '#renderer/features/palette/Palette.tsx';
import { DirectoryDialog } from '#renderer/features/first-run/DirectoryDialog.tsx';
import { AddTaskDialog } from '#renderer/features/plans/AddTaskDialog.tsx';
import { usePreferences } from '#renderer/lib/store/preferences.ts';
import { useStore } from '#renderer/lib/store/store.ts';
import { refreshRepositories } from '#renderer/lib/store/sync.ts';
import { useTheme } from '#renderer/lib/theme.ts';
import { EmptyState, ErrorState, Loading } from '../ui/states.tsx';
import { ConnectionBanner } from './banners.tsx';
import { useGlobalCommands } from './global-commands.ts';
import { useOverlay } from '#renderer/lib/overlay.ts';
import { useRoute, type Route } from '#renderer/lib/route.ts';
import { Screen } from './Screen.tsx';
import { Sidebar } from './Sidebar.tsx';

/** The repository that the address names, or else the one last used; undefined when none is open. */
function useCurrentRepo(route: Route | null): string | undefined {
  const lastRepo = usePreferences((preferences) => preferences.lastRepo);
  const listed = useStore((store) => store.repositories)?.map(({ repo }) => repo) ?? [];
  const named = route && 'repo' in route ? route.repo : null;
  const repo = [named, lastRepo, ...listed].find((path) => path !== null && listed.includes(path)) ?? undefined;
  useEffect(() => {
    if (repo) usePreferences.setState({ lastRepo: repo });
  }, [repo]);
  return repo;
}

function AppShell(): ReactNode {
  const urlRoute = useRoute();
  const repo = useCurrentRepo(urlRoute);
  const route = urlRoute ?? (repo ? { screen: 'lanes', repo } : { screen: 'welcome' });
  const overlay = useOverlay();
  useGlobalCommands(repo);
  return (
    <div className="flex min-h-0 flex-1">
      {repo && <Sidebar repo={repo} route={route} />}
      <Screen route={repo || 'repo' in route ? route : { screen: 'welcome' }} />
      {overlay === 'palette' && <Palette repo={repo} />}
      {overlay === 'keys' && <KeysSheet />}
      {overlay === 'directory' && <DirectoryDialog />}
      {overlay === 'add-task' && repo && <AddTaskDialog repo={repo} />}
    </div>
  );
}

function StartupState(): ReactNode {
  const error = useStore((store) => store.error);
  const hasFailed = useConnection(({ failureCount }) => failureCount > 0);
  if (error) return <ErrorState error={error} onRetry={refreshRepositories} />;
  if (!hasFailed) return <Loading label="Connecting to Jefe…" />;
  return (
    <EmptyState icon={WifiOff} title="Cannot connect to Jefe at this address">
      It may have stopped, or been started again with a new token. Run <code>jefe serve</code> and open the address that
      it prints.
    </EmptyState>
  );
}

export function App(): ReactNode {
  const started = useStore((store) => store.repositories !== null);
  return (
    <Tooltip.Provider delayDuration={400}>
      <div className="flex h-full flex-col">
        {started && <ConnectionBanner />}
        {started ? (
          <AppShell />
        ) : (
          <main className="flex flex-1 bg-surface">
            <StartupState />
          </main>
        )}
      </div>
      <Toaster
        theme={useTheme()}
        closeButton
        toastOptions={{
          className: 'pointer-events-auto font-sans whitespace-pre-line !bg-raised !text-ink !border-line',
        }}
      />
    </Tooltip.Provider>
  );
}

import { FolderGit2 } from 'lucide-react';
import { lazy, Suspense, useEffect, useRef, type ComponentType, type LazyExoticComponent, type ReactNode } from 'react';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { openRepository } from '#renderer/features/first-run/repositories.ts';
import { WelcomeScreen } from '#renderer/features/first-run/WelcomeScreen.tsx';
import { LanesScreen } from '#renderer/features/lanes/LanesScreen.tsx';
import { NewPlanScreen } from '#renderer/features/plans/NewPlanScreen.tsx';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import { useStore } from '#renderer/lib/store/store.ts';
import { TaskScreen } from '#renderer/features/task/TaskScreen.tsx';
import { Button, LinkButton } from '../ui/Button.tsx';
import { EmptyState, ErrorState, Loading } from '../ui/states.tsx';
import { FatalErrorBanner, TrustBanner } from './banners.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { formatHref, type Route } from '#renderer/lib/route.ts';

const PRELOAD_AFTER_MS = 5_000;

/** Loads a screen lazily, and preloads it after `PRELOAD_AFTER_MS`: the server may be unreachable when it is needed. */
function createLazyScreen<Props>(load: () => Promise<ComponentType<Props>>): LazyExoticComponent<ComponentType<Props>> {
  setTimeout(() => load().catch(() => undefined), PRELOAD_AFTER_MS);
  return lazy(async () => ({ default: await load() }));
}

const DraftScreen = createLazyScreen(
  async () => (await import('#renderer/features/plans/DraftScreen.tsx')).DraftScreen,
);
const InboxScreen = createLazyScreen(
  async () => (await import('#renderer/features/inbox/InboxScreen.tsx')).InboxScreen,
);
const QueueScreen = createLazyScreen(
  async () => (await import('#renderer/features/queue/QueueScreen.tsx')).QueueScreen,
);
const SettingsScreen = createLazyScreen(
  async () => (await import('#renderer/features/settings/SettingsScreen.tsx')).SettingsScreen,
);
const SetupScreen = createLazyScreen(
  async () => (await import('#renderer/features/settings/SetupScreen.tsx')).SetupScreen,
);
const TraceScreen = createLazyScreen(
  async () => (await import('#renderer/features/trace/TraceScreen.tsx')).TraceScreen,
);

type RepoRoute = Extract<Route, { repo: string }>;

function renderScreen(route: RepoRoute): ReactNode {
  const { repo } = route;
  switch (route.screen) {
    case 'setup':
      return <SetupScreen repo={repo} />;
    case 'plan':
      return route.draftId ? <DraftScreen repo={repo} draftId={route.draftId} /> : <NewPlanScreen repo={repo} />;
    case 'lanes':
      return <LanesScreen repo={repo} planId={route.planId} />;
    case 'task':
      return <TaskScreen repo={repo} taskKey={route.taskKey} tab={route.tab} record={route.record} />;
    case 'queue':
      return <QueueScreen repo={repo} />;
    case 'trace':
      return <TraceScreen repo={repo} planId={route.planId} />;
    case 'settings':
      return <SettingsScreen repo={repo} section={route.section} />;
  }
}

function RepoScreen({ route }: { route: RepoRoute }): ReactNode {
  const { repo } = route;
  const listed = useStore((store) => store.repositories?.some((summary) => summary.repo === repo));
  const { loaded, error } = useRepo(repo, ({ loaded, error }) => ({ loaded, error }));
  const open = useAction(() => openRepository(repo));
  if (!listed) {
    const actions = (
      <>
        <Button variant="primary" pending={open.pending} onClick={open.run}>
          Open it
        </Button>
        <LinkButton to={{ screen: 'welcome' }}>Choose another</LinkButton>
      </>
    );
    return (
      <EmptyState icon={FolderGit2} title="This repository is not open" actions={actions}>
        {repo}
      </EmptyState>
    );
  }
  if (!loaded) return error ? <ErrorState title="Jefe cannot open this repository" error={error} /> : <Loading />;
  return (
    <>
      <FatalErrorBanner repo={repo} />
      {route.screen !== 'setup' && <TrustBanner repo={repo} />}
      <Suspense fallback={<Loading />}>{renderScreen(route)}</Suspense>
    </>
  );
}

/** Another tab of the same screen keeps that screen's state. */
function getScreenKey(route: Route): string {
  if (route.screen === 'task') return formatHref({ ...route, tab: undefined, record: undefined });
  return formatHref(route.screen === 'settings' ? { ...route, section: undefined } : route);
}

export function Screen({ route }: { route: Route }): ReactNode {
  const main = useRef<HTMLElement>(null);
  // Tab navigation starts from the new screen, and Enter no longer presses the link that led to it.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [route.screen]);

  return (
    <main ref={main} tabIndex={-1} className="flex min-w-0 flex-1 flex-col bg-surface outline-none">
      <ErrorBoundary key={getScreenKey(route)}>
        <Suspense fallback={<Loading />}>
          {'repo' in route ? (
            <RepoScreen route={route} />
          ) : route.screen === 'inbox' ? (
            <InboxScreen />
          ) : (
            <WelcomeScreen />
          )}
        </Suspense>
      </ErrorBoundary>
    </main>
  );
}

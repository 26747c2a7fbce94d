import { create } from 'zustand';
import { ChartGantt, Columns3, GitMerge, Inbox, Settings } from 'lucide-react';

export type Route =
  | { screen: 'welcome' | 'inbox' }
  | { screen: 'setup' | 'queue'; repo: string }
  | { screen: 'plan'; repo: string; draftId?: string }
  | { screen: 'lanes' | 'trace'; repo: string; planId?: string }
  | { screen: 'task'; repo: string; taskKey: string; tab?: string; record?: string }
  | { screen: 'settings'; repo: string; section?: string };

const REQUIRED_PARAMETERS: Record<Route['screen'], string[]> = {
  welcome: [],
  inbox: [],
  setup: ['repo'],
  queue: ['repo'],
  plan: ['repo'],
  lanes: ['repo'],
  trace: ['repo'],
  task: ['repo', 'taskKey'],
  settings: ['repo'],
};

export function formatHref({ screen, ...parameters }: Route): string {
  const given = Object.entries(parameters).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `#/${screen}${given.length ? `?${new URLSearchParams(given)}` : ''}`;
}

function parseCurrentRoute(): Route | null {
  const [, screen, query] = /^#\/(\w+)\??(.*)$/.exec(location.hash) ?? [];
  const parameters = Object.fromEntries(new URLSearchParams(query));
  const required = Object.entries(REQUIRED_PARAMETERS).find(([name]) => name === screen)?.[1];
  if (required?.length === 0) return { screen } as Route;
  return required?.every((name) => parameters[name]) ? ({ ...parameters, screen } as Route) : null;
}

/** Null when the address names no screen. */
export const useRoute = create<Route | null>(parseCurrentRoute);

function syncRoute(): void {
  useRoute.setState(parseCurrentRoute(), true);
}

addEventListener('hashchange', syncRoute);

export function navigate(route: Route, { replace = false } = {}): void {
  const href = formatHref(route);
  if (href === location.hash) return;
  history[replace ? 'replaceState' : 'pushState'](null, '', href);
  syncRoute();
}

/** The screens that the sidebar lists, each with its keys. */
export const NAVIGATION_ITEMS = [
  { screen: 'inbox', title: 'Needs you', icon: Inbox, keys: 'g i' },
  { screen: 'lanes', title: 'Lanes', icon: Columns3, keys: 'g l' },
  { screen: 'queue', title: 'Merge queue', icon: GitMerge, keys: 'g q' },
  { screen: 'trace', title: 'Trace', icon: ChartGantt, keys: 'g t' },
  { screen: 'settings', title: 'Settings', icon: Settings, keys: 'g s' },
] as const;

type NavigationTarget = (typeof NAVIGATION_ITEMS)[number]['screen'] | 'plan';

export function createRoute(screen: NavigationTarget, repo: string | undefined): Route {
  if (!repo) return { screen: 'welcome' };
  return screen === 'inbox' ? { screen } : { screen, repo };
}

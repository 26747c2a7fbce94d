import { useEffect, useEffectEvent } from 'react';
import type { DesktopCommand } from '#shared/api/desktop.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { GLOBAL_GROUP, useCommands } from '#renderer/lib/commands/registry.ts';
import { chooseRepository, openDemo, openRepository } from '#renderer/features/first-run/repositories.ts';
import { usePreferences } from '#renderer/lib/store/preferences.ts';
import { THEME_CHOICES } from '#renderer/lib/theme.ts';
import { showOverlay } from '#renderer/lib/overlay.ts';
import { navigate, NAVIGATION_ITEMS, createRoute } from '#renderer/lib/route.ts';

function runDesktopCommand(command: DesktopCommand, repo: string | undefined): unknown {
  switch (command.name) {
    case 'new-plan':
      return navigate(createRoute('plan', repo));
    case 'settings':
    case 'inbox':
      return navigate(createRoute(command.name, repo));
    case 'palette':
      return showOverlay('palette');
    case 'demo':
      return runAction(openDemo);
    case 'open-repository':
      return runAction(() => openRepository(command.path));
    case 'show-task':
      return navigate({ screen: 'task', repo: command.repo, taskKey: command.key });
  }
}

/** What can be asked for on any screen: by key, in the palette, or from the desktop's menu. */
export function useGlobalCommands(repo: string | undefined): void {
  const disabled = !repo;
  useCommands(GLOBAL_GROUP, [
    { title: 'Search and run commands', keys: '$mod+k', run: () => showOverlay('palette') },
    { title: 'New plan', keys: 'c', disabled, run: () => navigate(createRoute('plan', repo)) },
    { title: 'Add a single task', keys: 'Shift+C', disabled, run: () => showOverlay('add-task') },
    ...NAVIGATION_ITEMS.map(({ screen, title, keys }) => ({
      title: `Go to ${title}`,
      keys,
      disabled,
      run: () => navigate(createRoute(screen, repo)),
    })),
    { title: 'Open a repository', run: () => runAction(chooseRepository) },
    { title: 'Open the demo', run: () => runAction(openDemo) },
    ...THEME_CHOICES.map(({ theme, word }) => ({
      title: `Theme: ${word}`,
      run: () => usePreferences.setState({ theme }),
    })),
    { title: 'Show the keys', keys: '?', run: () => showOverlay('keys') },
  ]);

  const onCommand = useEffectEvent((command: DesktopCommand) => runDesktopCommand(command, repo));
  useEffect(() => window.jefeDesktop?.onCommand((command) => onCommand(command)), []);
}

import { clsx } from 'clsx';
import { Check, FilePen, Keyboard, Moon, Plus, Search, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { getPlanStatus } from '#shared/domain/plan-status.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { getPlanId } from '#shared/domain/task.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { listInboxItems } from '#renderer/features/inbox/items.ts';
import { getPlanAppearance } from '#renderer/entities/plan/plan-appearance.ts';
import { usePlans, useRepo } from '#renderer/lib/store/hooks.ts';
import { usePreferences } from '#renderer/lib/store/preferences.ts';
import { useStore } from '#renderer/lib/store/store.ts';
import { THEME_CHOICES, useTheme } from '#renderer/lib/theme.ts';
import { Button, IconButton, LinkButton } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { StateIcon } from '../ui/badges.tsx';
import { RepoSwitcher } from './RepoSwitcher.tsx';
import { showOverlay } from '#renderer/lib/overlay.ts';
import { formatHref, NAVIGATION_ITEMS, createRoute, type Route } from '#renderer/lib/route.ts';

interface ItemProps {
  to: Route;
  current: boolean;
  icon: ReactNode;
  title: string;
  children?: ReactNode;
}

function Item({ to, current, icon, title, children }: ItemProps): ReactNode {
  return (
    <a
      href={formatHref(to)}
      title={title}
      aria-current={current && 'page'}
      className={clsx(
        'flex h-7 items-center gap-2 rounded-md px-2',
        current ? 'bg-hover font-medium' : 'text-muted hover:bg-hover/50 hover:text-ink',
      )}
    >
      {icon}
      <span className="flex-1 truncate">{title}</span>
      {children}
    </a>
  );
}

function PlanItem({ repo, plan, route }: { repo: string; plan: Plan; route: Route }): ReactNode {
  const shownPlanId = route.screen === 'task' ? getPlanId(route.taskKey) : 'planId' in route && route.planId;
  const appearance = useRepo(repo, ({ planTasks, live }) => {
    const tasks = planTasks.get(plan.id) ?? [];
    return getPlanAppearance(getPlanStatus(plan, tasks, live), tasks);
  });
  return (
    <Item
      to={{ screen: 'lanes', repo, planId: plan.id }}
      current={shownPlanId === plan.id}
      icon={<StateIcon {...appearance} />}
      title={getFirstLine(plan.goal)}
    />
  );
}

function DraftItem({ repo, draft, route }: { repo: string; draft: Draft; route: Route }): ReactNode {
  return (
    <Item
      to={{ screen: 'plan', repo, draftId: draft.id }}
      current={'draftId' in route && route.draftId === draft.id}
      icon={<FilePen />}
      title={getFirstLine(draft.goal) || 'Untitled plan'}
    >
      <span className="text-xs font-normal text-muted">draft</span>
    </Item>
  );
}

function ThemeMenu(): ReactNode {
  const chosen = usePreferences((preferences) => preferences.theme);
  return (
    <Menu
      align="start"
      trigger={<Button variant="ghost" size="icon" icon={useTheme() === 'dark' ? Moon : Sun} aria-label="Theme" />}
    >
      {THEME_CHOICES.map(({ theme, word, icon }) => (
        <MenuItem
          key={theme}
          icon={theme === chosen ? Check : icon}
          onSelect={() => usePreferences.setState({ theme })}
        >
          {word}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function Sidebar({ repo, route }: { repo: string; route: Route }): ReactNode {
  const waiting = useStore((store) => listInboxItems(store).length);
  const { queued, drafts } = useRepo(repo, ({ live, drafts }) => ({ queued: live.queue.length, drafts }));
  const entries = [...drafts, ...usePlans(repo)];
  return (
    <nav aria-label="Main" className="flex w-52 shrink-0 flex-col border-r 2xl:w-60">
      <div className="flex h-12 shrink-0 items-center justify-between px-2">
        <RepoSwitcher repo={repo} />
        <IconButton
          label="Search and run commands"
          keys="$mod+k"
          icon={Search}
          onClick={() => showOverlay('palette')}
        />
      </div>
      <div className="flex flex-col gap-px px-2">
        <LinkButton to={{ screen: 'plan', repo }} icon={Plus} keys="c" className="mb-2">
          <span className="flex-1">New plan</span>
        </LinkButton>
        {NAVIGATION_ITEMS.map(({ screen, title, icon: Icon }) => (
          <Item
            key={screen}
            to={createRoute(screen, repo)}
            current={route.screen === screen}
            icon={<Icon />}
            title={title}
          >
            {screen === 'inbox' && waiting > 0 && (
              <span className="rounded-full bg-primary px-1.5 text-xs font-medium text-on-primary">{waiting}</span>
            )}
            {screen === 'queue' && queued > 0 && <span className="px-1.5 text-xs">{queued}</span>}
          </Item>
        ))}
      </div>
      <div className="mt-4 px-4 pb-1 text-xs font-medium text-muted">Plans</div>
      {entries.length === 0 ? (
        <p className="flex-1 px-4 text-xs text-muted">Drafts and launched plans are listed here.</p>
      ) : (
        <VirtualList label="Plans" items={entries} getKey={(_, index) => index} rowHeight={28} className="px-2">
          {(entry) =>
            'launchedAt' in entry ? (
              <PlanItem repo={repo} plan={entry} route={route} />
            ) : (
              <DraftItem repo={repo} draft={entry} route={route} />
            )
          }
        </VirtualList>
      )}
      <div className="flex gap-1 p-2">
        <ThemeMenu />
        <IconButton label="Show the keys" keys="?" icon={Keyboard} onClick={() => showOverlay('keys')} />
      </div>
    </nav>
  );
}

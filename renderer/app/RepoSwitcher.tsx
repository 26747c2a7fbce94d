import { Check, ChevronsUpDown, FolderGit2, FolderOpen, Play, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RepoSummary } from '#shared/api/repos.ts';
import { listInterruptedPlans } from '#shared/domain/projection.ts';
import logo from '../../resources/icons/icon.svg';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { chooseRepository, removeRepository, openDemo } from '#renderer/features/first-run/repositories.ts';
import { listInboxItems } from '#renderer/features/inbox/items.ts';
import { useRepo, useRepoName } from '#renderer/lib/store/hooks.ts';
import { getProjection, useStore } from '#renderer/lib/store/store.ts';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { navigate } from '#renderer/lib/route.ts';
import { listRemovalWarnings, RemoveRepoDialog } from './RemoveRepoDialog.tsx';

function RepoItem({ summary: { repo, name }, current }: { summary: RepoSummary; current: boolean }): ReactNode {
  const state = useRepo(repo, (projection) => [
    projection.live.busyPlanIds.length > 0 && 'running',
    listInterruptedPlans(projection).length > 0 && 'interrupted',
  ]);
  const itemCount = useStore((store) => listInboxItems(store).filter((item) => item.repo === repo).length);
  return (
    <MenuItem icon={current ? Check : FolderGit2} title={repo} onSelect={() => navigate({ screen: 'lanes', repo })}>
      {name}{' '}
      <span className="ml-1 text-xs text-muted">
        {[...state, itemCount > 0 && `${itemCount} for you`].filter(Boolean).join(' · ')}
      </span>
    </MenuItem>
  );
}

export function RepoSwitcher({ repo }: { repo: string }): ReactNode {
  const repositories = useStore((store) => store.repositories);
  const name = useRepoName(repo);
  const [repoToRemove, setRepoToRemove] = useState<string | null>(null);
  const requestRemoval = (): unknown =>
    listRemovalWarnings(getProjection(repo)).length > 0
      ? setRepoToRemove(repo)
      : runAction(() => removeRepository(repo));
  const trigger = (
    <button
      aria-label={`Switch repository: ${name}`}
      className="flex h-8 min-w-0 items-center gap-2 rounded-md px-1.5 font-semibold hover:bg-hover"
    >
      <img src={logo} alt="" className="size-5" />
      <span className="truncate">{name}</span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger}>
        {repositories?.map((summary) => (
          <RepoItem key={summary.repo} summary={summary} current={summary.repo === repo} />
        ))}
        <MenuSeparator />
        <MenuItem icon={FolderOpen} onSelect={() => runAction(chooseRepository)}>
          Open a repository…
        </MenuItem>
        <MenuItem icon={Play} onSelect={() => runAction(openDemo)}>
          Open the demo
        </MenuItem>
        <MenuItem icon={X} onSelect={requestRemoval}>
          Remove {name} from this list
        </MenuItem>
      </Menu>
      {repoToRemove && <RemoveRepoDialog repo={repoToRemove} onClose={() => setRepoToRemove(null)} />}
    </>
  );
}

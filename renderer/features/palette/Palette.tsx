import { getDisplayStatus } from '#shared/domain/task.ts';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { getFirstLine } from '#shared/util/text.ts';
import { closeOverlay } from '#renderer/lib/overlay.ts';
import { navigate } from '#renderer/lib/route.ts';
import { getProjection, useStore } from '#renderer/lib/store/store.ts';
import { StateIcon, STATUS_APPEARANCE, type Appearance } from '#renderer/ui/badges.tsx';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { groupCommands, useCurrentCommands, type RegisteredCommand } from '#renderer/lib/commands/registry.ts';

const MAX_GROUP_SIZE = 20;

interface Entry extends RegisteredCommand {
  detail?: string;
  appearance?: Appearance;
}

function listDestinations(repo: string): Entry[] {
  const { plans, tasks, drafts } = getProjection(repo);
  return [
    ...[...tasks.values()].reverse().map((task) => ({
      group: 'Tasks',
      title: getFirstLine(task.spec.scope),
      detail: task.id,
      appearance: STATUS_APPEARANCE[getDisplayStatus(task)],
      run: () => navigate({ screen: 'task', repo, taskKey: task.key }),
    })),
    ...[...plans.values()].reverse().map((plan) => ({
      group: 'Plans',
      title: getFirstLine(plan.goal),
      detail: plan.id,
      run: () => navigate({ screen: 'lanes', repo, planId: plan.id }),
    })),
    ...drafts.map((draft) => ({
      group: 'Plans',
      title: getFirstLine(draft.goal) || 'Untitled plan',
      detail: 'draft',
      run: () => navigate({ screen: 'plan', repo, draftId: draft.id }),
    })),
    ...(useStore.getState().repositories ?? []).map((other) => ({
      group: 'Repositories',
      title: other.name,
      detail: other.repo,
      run: () => navigate({ screen: 'lanes', repo: other.repo }),
    })),
  ];
}

/** Scripts that are written without spaces match anywhere. */
function startsWord(text: string, word: string): boolean {
  return text
    .split(word)
    .slice(0, -1)
    .some((before) => !/[a-z\d]$/.test(before));
}

function filterEntries(entries: Entry[], search: string): Entry[] {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return entries.filter(({ title, detail = '' }) => {
    const text = `${title} ${detail}`.toLowerCase();
    return words.every((word) => startsWord(text, word));
  });
}

export function Palette({ repo }: { repo: string | undefined }): ReactNode {
  const [search, setSearch] = useState('');
  const [destinations] = useState(() => (repo ? listDestinations(repo) : []));
  const commands = useCurrentCommands().filter(({ disabled, keys }) => !disabled && keys !== '$mod+k');
  const groups = groupCommands(filterEntries(search ? [...commands, ...destinations] : commands, search));

  function runEntry({ run }: Entry): void {
    closeOverlay();
    // The palette traps the focus until it unmounts, and the command may move the focus.
    setTimeout(run);
  }

  return (
    <Command.Dialog
      open
      loop
      label="Search and run commands"
      shouldFilter={false}
      vimBindings={false}
      onOpenChange={closeOverlay}
      overlayClassName="fixed inset-0 z-40 bg-scrim"
      contentClassName="floating fixed top-[14vh] left-1/2 w-160 -translate-x-1/2 overflow-hidden"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Type a command, a task or a plan…"
          className="h-12 flex-1 text-base outline-none placeholder:text-muted"
        />
      </div>
      {groups.length === 0 && <p className="p-6 text-center text-muted">Nothing matches. Try fewer words.</p>}
      <Command.List className="max-h-[50vh] scroll-py-2 overflow-y-auto px-1.5">
        {groups.map(([group, entries]) => (
          <Command.Group
            key={group}
            heading={<div className="px-2.5 py-1 text-xs font-medium text-muted">{group}</div>}
            className="py-1.5"
          >
            {entries.slice(0, MAX_GROUP_SIZE).map((entry, index) => (
              <Command.Item
                key={`${index} ${entry.title}`}
                value={`${group} ${index} ${entry.title.slice(0, 80)}`}
                onSelect={() => runEntry(entry)}
                className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover"
              >
                {entry.appearance && <StateIcon {...entry.appearance} />}
                <span className="flex-1 truncate">{entry.title}</span>
                <span className="max-w-56 truncate text-xs text-muted">{entry.detail}</span>
                {entry.keys && <Kbd keys={entry.keys} />}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command.Dialog>
  );
}
